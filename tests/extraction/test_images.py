import io
import random

import pytest
from PIL import ExifTags, Image

from extraction import limits as reading_limits
from extraction.refusals import FileRefused
from tests.conversations.attachments import samples
from tests.extraction.reading import read


def picture(content):
    return Image.open(io.BytesIO(read(content).pictures[0]))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"])
def test_every_kind_of_image_becomes_one_that_all_vendors_take(kind):
    content = samples.image(kind)

    assert read(content).media_type == f"image/{kind.lower()}"
    assert picture(content).format in ("PNG", "JPEG")
    assert picture(content).getpixel((0, 0)) == pytest.approx((255, 0, 0), abs=5)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_photo_is_turned_upright_scaled_and_stripped_of_what_the_camera_noted(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "quokka"
    content = samples.image(kind, (4000, 100), exif=exif, comment="quokka")

    assert picture(content).size == (50, reading_limits.PICTURE_EDGE)
    assert (b"quokka" in content, b"quokka" in read(content).pictures[0]) == (True, False)


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "options", "seen"),
    [
        ("PNG", "RGBA", (0, 0, 0, 0), {}, 255),
        ("PNG", "LA", (0, 0), {}, 255),
        ("GIF", "P", 0, {"transparency": 0}, 255),
        ("PNG", "I;16", 2**15, {}, 128),
        ("PNG", "1", 0, {}, 0),
        ("JPEG", "CMYK", (0, 0, 0, 255), {}, 0),
    ],
)
def test_every_colour_mode_looks_as_it_does_on_a_white_page(kind, mode, colour, options, seen):
    assert picture(samples.image(kind, (8, 8), mode, colour, **options)).getpixel((0, 0)) == (seen,) * 3


def test_a_picture_that_is_too_heavy_as_png_becomes_a_jpeg():
    noise = Image.frombytes("RGB", (1100, 1100), random.Random(1).randbytes(3 * 1100**2))

    heavy = read(samples.saved(noise.save, "BMP")).pictures[0]

    assert (heavy[:2], len(heavy) <= reading_limits.PICTURE_BYTES) == (b"\xff\xd8", True)


def test_too_many_pixels_are_refused():
    with pytest.raises(FileRefused, match="at most 120 million pixels"):
        read(samples.image("PNG", (11_000, 11_000), "1", 0))


def test_a_tiff_of_several_pages_is_not_taken_for_its_first():
    with pytest.raises(FileRefused, match="several pages"):
        read(samples.image("TIFF", save_all=True, append_images=[Image.new("RGB", (8, 8))]))
