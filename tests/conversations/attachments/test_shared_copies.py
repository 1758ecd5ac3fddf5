"""What an image notes beside its pixels reaches only its uploader."""

import io

import pytest
from PIL import ExifTags, Image, ImageCms, ImageSequence, PngImagePlugin

from conversations.actions import delete_conversation
from conversations.attachments import names, reading
from extraction.copies import image as image_copy
from plumbing.errors import DomainError
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import body_of, send, stored_files, upload
from tests.conversations.test_download import read as read_download
from tests.extraction.reading import read
from tests.harness.client import Client
from tests.privacy.everything import export_of

SECRET = b"quokka"
RED, BLUE = (255, 0, 0), (0, 0, 255)


def photo(kind="JPEG", orientation=6, **options):
    """Red on the left and blue on the right, with the secret wherever the format has room for it."""
    image = Image.new("RGB", (2100, 32), RED)
    image.paste(BLUE, (1050, 0, 2100, 32))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = orientation, SECRET.decode()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET.decode()
    (text := PngImagePlugin.PngInfo()).add_text("Place", SECRET, zip=True)
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes() + SECRET
    notes = {
        "exif": exif.tobytes(),
        "xmp": SECRET,
        "comment": SECRET,
        "pnginfo": text,
        "icc_profile": profile,
    }
    return samples.saved(image.save, kind, **notes, **options) + SECRET


def copy_of(content):
    return Image.open(io.BytesIO(image_copy.copy(content).data))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "MPO", "GIF", "WEBP", "BMP", "TIFF", "AVIF"])
def test_a_copy_has_the_format_and_size_of_the_image_and_none_of_its_notes(kind):
    preview = {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]} if kind == "MPO" else {}
    content = photo(kind, **preview)

    copy = image_copy.copy(content)

    image = Image.open(io.BytesIO(copy.data))
    pixels, exif = image.convert("RGB"), image.getexif()
    assert copy.media_type == read(content).media_type == image.get_format_mimetype()
    assert SECRET not in copy.data + repr(image.info).encode()
    assert not exif.keys() & {ExifTags.IFD.GPSInfo, ExifTags.Base.Orientation}
    assert image.size == ((2100, 32) if kind in ("GIF", "BMP") else (32, 2100))
    assert pixels.getpixel((0, 0)) == pytest.approx(RED, abs=5)
    assert pixels.getpixel((image.width - 1, image.height - 1)) == pytest.approx(BLUE, abs=5)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "AVIF"])
def test_an_animation_keeps_its_frames_and_their_times(kind):
    rest = {"save_all": True, "append_images": [Image.new("RGB", (40, 20), BLUE)], "duration": [50, 200]}

    frames = ImageSequence.all_frames(copy_of(samples.image(kind, loop=0, **rest)))

    assert [frame.info["duration"] for frame in frames] == [50, 200]
    assert frames[1].convert("RGB").getpixel((0, 0)) == pytest.approx(BLUE, abs=5)


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "options", "seen"),
    [
        ("PNG", "RGBA", (9, 9, 9, 99), {}, (9, 9, 9, 99)),
        ("WEBP", "RGBA", (9, 90, 9, 99), {"lossless": True}, (9, 90, 9, 99)),
        ("GIF", "P", 0, {"transparency": 0}, (0, 0, 0, 0)),
        ("PNG", "RGB", RED, {"icc_profile": b"broken"}, (*RED, 255)),
        ("TIFF", "1", 0, {"compression": "group4"}, (0, 0, 0, 255)),
        ("JPEG", "CMYK", (0, 0, 0, 255), {}, (0, 0, 0, 255)),
    ],
)
def test_colours_and_transparency_stay(kind, mode, colour, options, seen):
    copy = copy_of(samples.image(kind, (8, 8), mode, colour, **options))

    assert copy.convert("RGBA").getpixel((0, 0)) == seen


@pytest.mark.parametrize(
    ("name", "fitting"),
    [("a.JPEG", "a.JPEG"), ("a.png", "a.jpg"), ("a", "a.jpg"), ("at 9.30", "at 9.30.jpg")],
)
def test_a_name_is_made_to_agree_with_the_type(name, fitting):
    assert names.for_image(name, "image/jpeg") == fitting


@pytest.fixture
def conversation(api, bob):
    api.share(conversation := api.conversation(), bob, "editor")
    return conversation


def test_only_the_uploader_gets_the_original(transactional_db, api, ada, bob, conversation):
    file, his = upload(api, content := photo(), "walk.jpg"), Client(bob)
    send(ada, conversation, file)
    edited = send(ada, conversation, file).parts[0]

    for url in (file["url"], edited["url"]):
        response = his.request("GET", url)
        assert body_of(response) == image_copy.copy(content).data
        assert response["Content-Length"] == str(len(image_copy.copy(content).data))
        assert response["Content-Type"] == "image/jpeg"
        assert response["Content-Disposition"] == 'inline; filename="walk.jpg"'
        assert body_of(api.request("GET", url)) == content
    with pytest.raises(DomainError, match="no longer there"):  # or an edit would make him its uploader
        send(bob, conversation, file)
    assert not [name for name in export_of(bob).namelist() if name.startswith("files/")]
    download = his.request("GET", f"/api/conversations/{conversation}/download/?format=json")
    assert SECRET.decode() not in read_download(download)

    delete_conversation(ada, conversation)
    assert stored_files() == []


def test_a_copy_is_drawn_once_unless_a_crash_cut_it_short(api, ada, bob, conversation, tmp_path):
    send(ada, conversation, file := upload(api, photo(), "walk.jpg"))
    stored, his = tmp_path / "files" / "attachments" / file["id"], Client(bob)
    whole = body_of(his.request("GET", file["url"]))

    (copy := stored.with_suffix(".shared")).write_bytes(copy.read_bytes()[:-9])
    assert body_of(his.request("GET", file["url"])) == whole
    stored.unlink()
    assert body_of(his.request("GET", file["url"])) == whole


def test_an_image_that_cannot_be_drawn_again_is_given_as_the_models_picture(api, ada, bob, conversation):
    frames = {"save_all": True, "append_images": [Image.effect_mandelbrot((40, 20), (-2, -1, 1, 1), 99)]}
    cut_off = samples.image("GIF", comment=SECRET, **frames)[:-30]
    send(ada, conversation, file := upload(api, cut_off, "wave.gif"))

    response = Client(bob).request("GET", file["url"])

    assert body_of(response) == read(cut_off).pictures[0]
    assert response["Content-Type"] == "image/png"
    assert response["Content-Disposition"] == 'inline; filename="wave.png"'


def test_no_copy_stays_of_an_image_that_is_deleted_while_it_is_drawn(
    transactional_db, api, ada, bob, conversation, monkeypatch
):
    send(ada, conversation, file := upload(api, photo(), "walk.jpg"))
    copy_image = reading.copy_image

    def delete_first(*arguments):
        delete_conversation(ada, conversation)
        return copy_image(*arguments)

    monkeypatch.setattr(reading, "copy_image", delete_first)
    body_of(Client(bob).request("GET", file["url"]))

    assert stored_files() == []
