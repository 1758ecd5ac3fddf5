import io
import random
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageDraw

from extraction import limits as reading_limits
from extraction.content import Omission, Origin, Place
from extraction.pictures import embedded_scan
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
    content = samples.image(kind, (2500, 125), exif=exif, comment="quokka")

    assert picture(content).size == (100, reading_limits.PICTURE_EDGE)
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


def pictures_of(content):
    return [Image.open(io.BytesIO(each)) for each in content.pictures]


def screenshot(length, breadth=200):
    """Each line of "text" is a row of strokes 30 px high, whose colour tells its number."""
    image = Image.new("RGB", (breadth, length), "white")
    pen = ImageDraw.Draw(image)
    for number in range(length // 47):
        for x in range(10, 50, 8):
            pen.rectangle((x, 47 * number + 9, x + 3, 47 * number + 38), fill=(number, 0, 0))
    return image


@pytest.mark.parametrize("wide", [False, True])
def test_a_long_screenshot_comes_at_full_size_in_overlapping_pieces_cut_between_lines(wide):
    def turned(image):
        return image.transpose(Image.Transpose.TRANSPOSE) if wide else image

    content = read(samples.saved(turned(screenshot(47 * 150)).save, "PNG"))

    pieces = [turned(piece) for piece in pictures_of(content)]
    columns = [[piece.getpixel((11, y))[0] for y in range(piece.height)] for piece in pieces]
    lines = [set(column) - {255} for column in columns]
    assert all(piece.width == 200 and piece.height <= reading_limits.PICTURE_EDGE for piece in pieces)
    assert all(column[0] == column[-1] == 255 for column in columns)
    assert all(min(earlier) < min(later) <= max(earlier) for earlier, later in pairwise(lines))
    assert (set().union(*lines), content.left_out) == (set(range(150)), {})


@pytest.mark.parametrize(("length", "missing"), [(25_000, {}), (40_000, {Omission.PIECE: 4})])
def test_a_longer_screenshot_shrinks_only_while_it_stays_legible_and_ocr_gets_all_of_it(length, missing):
    content = read(samples.image("PNG", (90, length)))

    assert len(content.pictures) <= reading_limits.PICTURE_PIECES
    assert (pictures_of(content)[0].width >= 60, content.left_out) == (True, missing)
    assert sum(block.draw().height for block in content.blocks) == length


def test_ocr_gets_a_very_long_screenshot_in_bands_that_meet_between_lines():
    image = screenshot(47 * 250 + 20)

    upper, lower = (block.draw() for block in read(samples.saved(image.save, "PNG")).blocks)

    assert upper.tobytes() + lower.tobytes() == image.tobytes()
    assert lower.getpixel((11, 0)) == (255, 255, 255)


@pytest.mark.parametrize(
    "image",
    [
        Image.linear_gradient("L").resize((6000, 600)),
        Image.new("L", (1440, 3200)),
        Image.new("L", (4032, 3024)),
    ],
    ids=["panorama", "one screen of a phone", "photo"],
)
def test_an_ordinary_image_stays_one_picture_and_ocr_gets_it_at_full_size(image):
    content = read(samples.saved(image.save, "JPEG"))

    assert [max(each.size) for each in pictures_of(content)] == [reading_limits.PICTURE_EDGE]
    assert [(block.origin, block.draw().size) for block in content.blocks] == [(Origin.SCAN, image.size)]


def test_each_page_of_a_tiff_is_a_scan_and_the_first_ten_are_pictures():
    first, *rest = (Image.new("L", (8, 8), number) for number in range(1, 13))

    content = read(samples.saved(lambda *to: first.save(*to, save_all=True, append_images=rest), "TIFF"))

    assert [each.getpixel((0, 0))[0] for each in pictures_of(content)] == list(range(1, 11))
    assert [(block.place, block.draw().getpixel((0, 0))) for block in content.blocks] == [
        (Place("page", number), number) for number in range(1, 13)
    ]
    assert content.left_out == {Omission.PAGE: 2}


def test_a_tiffs_preview_is_no_page():
    preview = Image.new("RGB", (2, 2))
    preview.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}

    content = read(samples.image("TIFF", (8, 8), save_all=True, append_images=[preview]))

    assert [each.size for each in pictures_of(content)] == [(8, 8)]


def test_a_fax_is_not_squashed():
    assert picture(samples.image("TIFF", (200, 100), "1", 1, dpi=(200, 100))).size == (200, 200)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "AVIF"])
def test_the_later_frames_of_an_animation_are_counted(kind):
    frames = [Image.new("RGB", (8, 8), colour) for colour in ("blue", "green")]

    content = read(samples.image(kind, (8, 8), save_all=True, append_images=frames))

    assert (len(content.pictures), content.left_out) == (1, {Omission.FRAME: 2})


def test_a_heic_photo_is_turned_upright_once():
    """It is stored 64 px wide and 32 px high, with its left half red, and a note to turn it clockwise."""
    content = read(Path(__file__).with_name("sideways.heic").read_bytes())

    [photo] = pictures_of(content)
    assert (content.media_type, photo.format, photo.size) == ("image/heic", "JPEG", (32, 64))
    assert photo.getpixel((16, 8)) == pytest.approx((255, 0, 0), abs=10)
    assert content.blocks[0].draw().size == (32, 64)


def test_an_embedded_picture_is_a_scan_unless_it_is_tiny_a_drawing_or_broken():
    block = embedded_scan(samples.image("PNG", (300, 40)), Place("slide", 2))

    assert (block.place, block.draw().size) == (Place("slide", 2), (300, 40))
    others = [samples.image("PNG", (32, 32)), samples.image("PNG", (900, 2)), b"<svg/>", b"\x89PNG", b""]
    assert [embedded_scan(data) for data in others] == [None] * 5
