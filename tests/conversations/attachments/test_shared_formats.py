"""Other members get only what could be searched for photos, in whatever format those come."""

import base64
import email
import io
import random
import struct
import textwrap
import zipfile
from email.message import EmailMessage
from pathlib import Path
from urllib.parse import quote_from_bytes

import pytest
from PIL import Image, ImageSequence

from conversations.attachments import reading
from conversations.models import Attachment, FileText
from extraction import refusals
from extraction.copies import document as document_copy
from extraction.copies import image as image_copy
from tests.conversations.attachments import samples
from tests.conversations.attachments.test_shared_documents import (
    EMF,
    SECRET,
    copy_of,
    part_after_copy,
    photo,
    photo_in_archive,
    word,
)
from tests.conversations.attachments.uploading import body_of, send, upload
from tests.harness.client import Client

PHOTO, BARE = photo(), copy_of(photo())
FILM = b"\0\0\0\x18ftypmp42" + bytes(99) + SECRET
HEIC = (Path(__file__).parents[2] / "extraction" / "sideways.heic").read_bytes()
NOISE = random.Random(0).randbytes(3000)


def ole(name, stream, deleted=b""):
    """A header, the table of sectors, the directory, and one stream."""
    end, free = -2, -1
    stream = stream.ljust(4096, b"\0")

    def entry(name, kind, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", encoded, len(encoded), kind, 1, free, free, child, start, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10xii4x6i", 62, 3, 0xFFFE, 9, 6, 1, 1, 4096, end, 0, end, 0, 0
    )
    table = struct.pack("<10i", -3, end, *range(3, 10), end)
    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    sectors = [header.ljust(512, b"\xff"), table.ljust(512, b"\xff"), directory.ljust(512, b"\0")]
    return b"".join(sectors) + stream + deleted


def records(data, kind=0x3C):
    pieces = [data[start : start + 7] for start in range(0, len(data), 7)]
    return b"".join(struct.pack("<HH", kind, len(piece)) + piece for piece in pieces)


KEPT = {
    "word/fonts/font1.odttf": NOISE,
    "ppt/fonts/font1.fntdata": NOISE,
    "Fonts/Font_1.ttf": b"\0\x01\0\0\0" + NOISE,
    "word/printerSettings/printerSettings1.bin": NOISE,
    "xl/worksheets/sheet1.bin": NOISE,
    "word/vbaProject.bin": ole("PROJECT", b"ID="),
    "word/embeddings/equation.bin": ole("Equation Native", NOISE),
    "word/embeddings/chart.xls": ole("Workbook", records(BARE)),
    "word/embeddings/chart.xlsx": samples.excel(Sheet=[[1]]),
    "word/media/preview.emf": EMF + NOISE,
    "ppt/media/wave.gif": samples.image("GIF"),
    "customXml/item1.xml": "<a>é</a>".encode("utf-16"),
    "word/keys.xml": b"<key>%s</key>" % base64.encodebytes(NOISE),
}
EMPTIED = {
    "ppt/media/film.mp4": FILM,
    "word/media/photo.heic": HEIC,
    "word/media/cut.emf": EMF + PHOTO[:300] + bytes(24) + PHOTO[300:-2],
    "word/embeddings/unknown.bin": NOISE,
    "xl/embeddings/unknown.bin": NOISE,
    "word/embeddings/packed.bin": ole("\x01Ole10Native", samples.archive({"a.jpg": PHOTO})),
    "word/embeddings/cut.xls": ole("Workbook", records(PHOTO)),
    "word/embeddings/deflated.xls": ole("Workbook", records(b"\x40\x3d\x1a\xf0" + NOISE[:99])),
    "word/embeddings/locked.xls": ole("Workbook", records(b"key", kind=0x2F)),
    "word/embeddings/deleted.xls": ole("Workbook", b"", deleted=PHOTO),
    "word/embeddings/locked.pdf": samples.pdf("Hello", user_password="secret"),
}


@pytest.mark.parametrize("name", KEPT)
def test_what_an_ordinary_document_holds_is_kept(name):
    assert part_after_copy(KEPT[name], name) == KEPT[name]


@pytest.mark.parametrize("name", EMPTIED)
def test_what_cannot_be_searched_is_emptied_in_a_document_and_stops_a_plain_archive(name):
    assert part_after_copy(EMPTIED[name], name) == b""
    with pytest.raises(refusals.FileRefused):
        copy_of(samples.archive({name: EMPTIED[name]}))


def test_an_open_document_keeps_its_type_first_and_unpacked():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("Pictures/a.jpg", PHOTO, zipfile.ZIP_DEFLATED)

    copy = copy_of(content.getvalue())

    assert copy[30:77] == b"mimetypeapplication/vnd.oasis.opendocument.text"
    assert zipfile.ZipFile(io.BytesIO(copy)).read("Pictures/a.jpg") == BARE


@pytest.mark.parametrize(
    ("text", "encode"),
    [
        (b'<img src="data:image/jpeg;base64,%s"> Hello', base64.b64encode),
        (b"url(data:;base64,%s)", lambda data: quote_from_bytes(base64.b64encode(data), safe="").encode()),
        (b'<image href="data:image/png;base64,%s"/>', lambda data: wrapped(data, b"&#10;")),
        (b'<image href="data:image/png;base64,%s"/>', lambda data: wrapped(data, b" ")),
        (b"<office:binary-data>%s</office:binary-data>", lambda data: wrapped(data, b"\r\n      ")),
        (b'{"image/jpeg": "%s"}', lambda data: wrapped(data, b"\\n").replace(b"/", b"\\/")),
        (b'{"image/jpeg": ["%s"]}', lambda data: wrapped(data, b'\\n",\n  "')),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_photo_in_a_text_is_found_however_it_is_wrapped(text, encode, encoding):
    copy = copy_of((text % encode(PHOTO)).decode().encode(encoding))

    assert copy.decode(encoding).encode() == text % base64.b64encode(BARE)


@pytest.mark.parametrize("width", [64, 76, 1000])
@pytest.mark.parametrize("more", range(0, 57, 19))
def test_the_line_after_a_wrapped_photo_stays(width, more):
    digits = base64.b64encode(PHOTO + bytes(more)).decode()
    card = "PHOTO:%s\nEND:VCARD"

    copy = copy_of((card % "\n ".join(textwrap.wrap(digits, width))).encode())

    assert copy.decode() == card % base64.b64encode(BARE).decode()


def wrapped(data, line_end):
    return line_end.join(base64.encodebytes(data).split())


@pytest.mark.parametrize(
    ("text", "file"), [(b'"data:video/mp4;base64,%s"', NOISE), (b'"%s"', FILM), (b'"%s"', b"?" + PHOTO)]
)
def test_what_cannot_be_searched_is_left_out_of_a_text(text, file):
    assert copy_of(text % base64.b64encode(file)) == text % b""


def test_an_rtf_file_keeps_its_pictures_and_equations_and_loses_other_objects():
    def rtf(picture, package):
        files = (picture, bytes(30) + ole("Equation Native", b""), package)
        text = rb"{\rtf1{\pict\jpegblip %s}{\*\objdata %s}{\*\objdata %s}}" + b"\0"
        return text % tuple(file.hex("\n", -64).encode() for file in files)

    assert copy_of(rtf(PHOTO, bytes(30) + word())) == rtf(BARE, b"")
    with pytest.raises(refusals.FileRefused):
        copy_of(rb"{\rtf1{\pict\jpegblip\bin%d %s}}" % (len(PHOTO), PHOTO))


def test_a_byte_order_mark_hides_no_photo():
    rtf = "\ufeff\n{\\rtf1{\\pict\\jpegblip %s}}"

    assert copy_of((rtf % PHOTO.hex()).encode()).decode() == rtf % BARE.hex("\n", -64)
    with pytest.raises(refusals.FileRefused):
        copy_of((rtf % PHOTO.hex()).encode("utf-32"))


def test_an_email_is_searched_down_to_the_files_of_a_forwarded_one():
    inner, outer = EmailMessage(), EmailMessage()
    page = '<img src="data:image/jpeg;base64,%s">'
    inner.set_content(page % base64.b64encode(PHOTO).decode(), "html", cte="quoted-printable")
    for file in (PHOTO, word(), FILM):
        inner.add_attachment(file, "application", "octet-stream", filename="walk")
    outer["Subject"] = "Café"
    outer.set_content("Grüße", cte="8bit")
    outer.add_attachment(inner)

    copy = email.message_from_bytes(copy_of(outer.as_bytes()))

    files = [part.get_payload(decode=True) for part in copy.walk() if not part.is_multipart()]
    greeting, html, picture, document, film = files
    assert (greeting.decode(), html.decode().strip()) == ("Grüße\n", page % base64.b64encode(BARE).decode())
    assert (picture, photo_in_archive(document), film) == (BARE, BARE, b"")
    assert copy["Subject"] == "=?utf-8?q?Caf=C3=A9?="


def test_a_tiff_keeps_each_page_and_its_resolution():
    content = photo("TIFF", save_all=True, append_images=[Image.new("1", (9, 9))], dpi=(204, 98))

    copy = image_copy.copy(content).data

    pages = ImageSequence.Iterator(Image.open(io.BytesIO(copy)))
    assert [(page.mode, page.info["dpi"]) for page in pages] == [("RGB", (204, 98)), ("1", (204, 98))]
    assert SECRET not in copy


def test_a_scan_that_was_packed_as_jpeg_stays_small():
    copy = image_copy.copy(samples.image("TIFF", compression="jpeg")).data

    assert Image.open(io.BytesIO(copy)).info["compression"] == "jpeg"


@pytest.fixture
def download(api, ada, bob, monkeypatch):
    """Bob's download of a file, or of one that a tool made and nothing could read."""
    api.share(conversation := api.conversation(), bob, "viewer")
    monkeypatch.setattr(
        reading, "copy_document", lambda file, _: file.seek(0) or document_copy.copy(file.read())
    )

    def download(content, name, readable=False):
        send(ada, conversation, file := upload(api, content if readable else b"Hello", name))
        if not readable:
            attachment = Attachment.objects.get(pk=file["id"])
            Attachment.objects.filter(pk=attachment.pk).update(media_type="application/octet-stream")
            FileText.objects.filter(pk=attachment.file_text_id).update(text="")
            Path(attachment.file.path).write_bytes(content)
        assert body_of(api.request("GET", file["url"])) == content
        return Client(bob).request("GET", file["url"])

    return download


def test_a_tools_files_are_cleaned_or_refused(download):
    archive = download(samples.archive({"a/media/walk.jpg": PHOTO}), "walk.zip")
    picture, film = download(HEIC, "walk.heic"), download(FILM, "walk.mp4")

    assert photo_in_archive(body_of(archive)) == BARE
    assert Image.open(io.BytesIO(body_of(picture))).format == "JPEG"
    assert picture["Content-Disposition"].endswith('.jpg"')
    assert film.status_code == 403
    assert "Only the person who added this file can download it" in film.content.decode()


def test_a_text_that_stands_in_for_its_file_quotes_no_photo(download, monkeypatch):
    monkeypatch.setattr("extraction.limits.SHARED_COPY_BYTES", 1)

    response = download(
        b"![Walk](data:image/jpeg;base64,%s)" % base64.b64encode(PHOTO), "a.md", readable=True
    )

    assert body_of(response) == b"![Walk](data:image/jpeg;base64,[An encoded file])"


def test_a_photo_that_a_database_exported_as_hex_is_cleaned():
    assert (
        copy_of(b"id,photo\n1,0x%b\n" % PHOTO.hex().upper().encode())
        == b"id,photo\n1,0x%b\n" % BARE.hex().encode()
    )
