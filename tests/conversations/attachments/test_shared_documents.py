"""What a photo inside a document notes reaches only the document's uploader."""

import base64
import gzip
import io
import zipfile
import zlib
from pathlib import Path

import docx
import openpyxl
import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from openpyxl.drawing.image import Image as SheetImage
from PIL import ExifTags, Image
from pypdf import PdfReader, PdfWriter
from pypdf.constants import UserAccessPermissions
from pypdf.generic import ArrayObject, NameObject, NumberObject, StreamObject

from conversations.actions import delete_conversation
from conversations.attachments import reading
from extraction import limits, refusals
from extraction.copies import document as document_copy
from tests.conversations.attachments import samples
from tests.conversations.attachments.samples import dictionary
from tests.conversations.attachments.uploading import body_of, send, stored_files, upload
from tests.extraction.reading import read, text_of
from tests.harness.client import Client

SECRET = b"quokka"
XMP = b'<x:xmpmeta xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="%s"></x:xmpmeta>' % SECRET
EMF = b"\x01\0\0\0" + bytes(36) + b" EMF"


def photo(kind="JPEG", **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = SECRET.decode()
    image = Image.effect_mandelbrot((40, 20), (-2, -1, 1, 1), 99).convert("RGB")
    content = samples.saved(image.save, kind, exif=exif.tobytes(), xmp=XMP, **options)
    assert SECRET in content
    return content


def look_of(content):
    image = Image.open(io.BytesIO(content))
    return image.format.replace("MPO", "JPEG"), image.getexif()[ExifTags.Base.Orientation], image.tobytes()


def copy_of(content):
    return document_copy.copy(content).data


def part_after_copy(part, name="word/media/a"):
    document = samples.archive({"[Content_Types].xml": "<Types/>", name: part})
    return zipfile.ZipFile(io.BytesIO(copy_of(document))).read(name)


def stream(writer, data, **entries):
    (made := StreamObject()).set_data(data)
    made.update(dictionary(**entries))
    return writer._add_object(made)


def pdf_with(data, *filters):
    writer = samples.pdf_writer("Hello")
    size = {"Width": NumberObject(40), "Height": NumberObject(20), "BitsPerComponent": NumberObject(8)}
    kind = {"Subtype": "/Image", "ColorSpace": "/DeviceRGB", "Filter": ArrayObject(map(NameObject, filters))}
    writer.pages[0]["/Resources"].update(
        dictionary(XObject=dictionary(P=stream(writer, data, **size, **kind)))
    )
    return writer


def photo_in(pdf):
    return PdfReader(io.BytesIO(pdf)).pages[0]["/Resources"]["/XObject"]["/P"].get_data()


def pdf():
    return samples.saved(pdf_with(photo(), "/DCTDecode").write)


def word():
    (document := docx.Document()).add_paragraph("Hello")
    document.add_picture(io.BytesIO(photo()))
    return samples.saved(document.save)


def excel():
    (book := openpyxl.Workbook()).active.append(["Hello"])
    book.active.add_image(SheetImage(io.BytesIO(photo())))
    return samples.saved(book.save)


def photo_in_archive(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return archive.read(next(name for name in archive.namelist() if "/media/" in name))


@pytest.fixture
def conversation(api, bob):
    api.share(conversation := api.conversation(), bob, "viewer")
    return conversation


@pytest.mark.parametrize(
    ("make", "find"), [(pdf, photo_in), (word, photo_in_archive), (excel, photo_in_archive)]
)
def test_only_the_uploader_gets_the_original(transactional_db, api, ada, bob, conversation, make, find):
    send(ada, conversation, file := upload(api, content := make(), "walk"))

    response = Client(bob).request("GET", file["url"])

    copy = body_of(response)
    assert SECRET in find(content)
    assert SECRET not in find(copy) + copy
    assert (read(copy), look_of(find(copy))) == (read(content), look_of(photo()))
    assert response["Content-Type"] == file["media_type"]
    assert response["Content-Disposition"] == 'attachment; filename="walk"'
    assert body_of(api.request("GET", file["url"])) == content
    delete_conversation(ada, conversation)
    assert stored_files() == []


def test_while_no_copy_can_be_made_members_get_the_text(api, ada, bob, conversation, monkeypatch):
    def time_out(*_):
        raise refusals.too_slow()

    send(ada, conversation, file := upload(api, pdf(), "walk.pdf"))
    with monkeypatch.context() as patch:
        patch.setattr(reading, "copy_document", time_out)
        response = Client(bob).request("GET", file["url"])

    assert body_of(response) == b"[Page 1]\nHello"
    assert response["Content-Disposition"] == 'attachment; filename="walk.pdf.txt"'
    assert body_of(Client(bob).request("GET", file["url"])).startswith(b"%PDF")


def test_members_get_the_text_of_a_workbook_with_excels_own_password(api, ada, bob):
    OOXMLFile(io.BytesIO(excel())).encrypt("VelvetSweatshop", packed := io.BytesIO())
    old = Path(__file__).parents[2] / "extraction/sheets/protected.xls"

    for content in (packed.getvalue(), old.read_bytes()):
        send(ada, other := api.conversation(), file := upload(api, content, "stock"))
        api.share(other, bob, "viewer")
        assert body_of(Client(bob).request("GET", file["url"])).startswith(b"[Sheet ")


def test_a_document_without_such_notes_is_not_rewritten():
    plain = samples.saved(pdf_with(samples.image("JPEG"), "/DCTDecode").write) + b"% signed\n"
    book = samples.excel(Sheet=[["Hello"]])

    assert (copy_of(plain), copy_of(book)) == (plain, book)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        *[(kind, {}) for kind in ("JPEG", "PNG")],
        ("JPEG", {"progressive": True, "comment": SECRET, "restart_marker_rows": 1}),
        ("MPO", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
    ],
)
def test_a_photo_keeps_its_pixels_and_its_orientation(kind, options):
    copy = part_after_copy(content := photo(kind, **options))

    assert SECRET not in copy
    assert look_of(copy) == look_of(content)


@pytest.mark.parametrize("kind", ["TIFF", "WEBP", "AVIF"])
def test_a_photo_in_another_format_is_drawn_again_upright(kind):
    copy = part_after_copy(photo(kind))

    image = Image.open(io.BytesIO(copy))
    assert SECRET not in copy
    assert (image.format, image.size) == (kind, (20, 40))


def test_a_film_after_a_photo_is_left_out():
    assert part_after_copy(photo() + b"ftypmp42" + SECRET) == part_after_copy(photo())


def test_a_photo_is_found_inside_a_drawing_or_another_document():
    bare, svg = part_after_copy(photo()), b'<svg><image href="data:image/jpeg;base64,%s"/></svg>'
    drawing, blanked = EMF + b"%s end" % photo(), EMF + b"%s end" % bare.ljust(len(photo()), b"\0")

    assert part_after_copy(drawing) == gzip.decompress(part_after_copy(gzip.compress(drawing))) == blanked
    assert part_after_copy(svg % base64.encodebytes(photo()).strip()) == svg % base64.b64encode(bare)
    assert photo_in_archive(part_after_copy(excel())) == photo_in(part_after_copy(pdf())) == bare


def test_an_inner_file_that_is_broken_or_lies_too_deep_is_emptied(monkeypatch):
    assert part_after_copy(excel()[:-30]) == b""

    monkeypatch.setattr(limits, "NESTED_FILES", 1)
    assert part_after_copy(excel()) == b""


@pytest.mark.parametrize(
    ("wrap", "name"),
    [(zlib.compress, "/FlateDecode"), (lambda data: base64.a85encode(data) + b"~>", "/ASCII85Decode")],
)
def test_a_pdfs_photo_is_found_under_another_filter(wrap, name):
    content = samples.saved(pdf_with(wrap(photo()), name, "/DCTDecode").write)

    assert photo_in(copy_of(content)) == part_after_copy(photo())


def test_a_jpeg_2000_loses_its_boxes_of_notes():
    plain = samples.image("JPEG2000")
    content = samples.saved(pdf_with(plain + b"\0\0\0\x0euuid" + SECRET, "/JPXDecode").write)

    assert photo_in(copy_of(content)) == plain + b"\0\0\0\x0efree" + bytes(6)


def test_a_pdf_has_other_places_for_a_photo_and_its_notes():
    writer = samples.pdf_writer("Hello")
    page = writer.pages[0]
    inline = b"BI /W 40 /H 20 /BPC 8 /CS /RGB /F [/A85 /DCT] ID %s~>\nEI " % base64.a85encode(photo())
    page.update(dictionary(Contents=stream(writer, inline + page.get_contents().get_data())))
    page.update(dictionary(Metadata=stream(writer, XMP), PieceInfo=dictionary(Old=stream(writer, SECRET))))
    writer.add_attachment("walk.jpg", photo())

    copy = copy_of(samples.saved(writer.write))

    document, bare = PdfReader(io.BytesIO(copy)), part_after_copy(photo())
    assert SECRET not in copy
    assert bare in document.pages[0].get_contents().get_data()
    assert (document.attachments["walk.jpg"], text_of(copy)) == ([bare], "[Page 1]\nHello")


def test_a_photo_in_a_pdf_forms_field_is_found():
    writer, field = samples.pdf_writer("Hello"), b"<picture>%s</picture>"
    form = stream(writer, field % base64.b64encode(photo()))
    writer.root_object.update(dictionary(AcroForm=dictionary(XFA=form)))

    copy = PdfReader(io.BytesIO(copy_of(samples.saved(writer.write))))

    assert copy.root_object["/AcroForm"]["/XFA"].get_data() == field % base64.b64encode(copy_of(photo()))


def test_a_photo_that_an_edit_removed_from_a_pdf_is_left_behind():
    writer = PdfWriter(io.BytesIO(pdf()), incremental=True)
    del writer.pages[0]["/Resources"]["/XObject"]
    content = samples.saved(writer.write)

    assert SECRET in content
    assert SECRET not in copy_of(content)


def test_a_pdf_whose_pages_each_link_to_the_next_is_copied():
    writer = pdf_with(photo(), "/DCTDecode")
    for _ in range(200):
        page, following = writer.pages[-1], writer.add_blank_page()
        link = dictionary(
            Subtype="/Link", Dest=ArrayObject([following.indirect_reference, NameObject("/Fit")])
        )
        page.update(dictionary(Annots=ArrayObject([writer._add_object(link)])))

    assert photo_in(copy_of(samples.saved(writer.write))) == part_after_copy(photo())


def test_a_pdf_that_forbids_changes_still_does():
    writer = pdf_with(photo(), "/DCTDecode")
    writer.encrypt("", "owner", permissions_flag=UserAccessPermissions.PRINT, algorithm="AES-128")

    copy = copy_of(samples.saved(writer.write))

    assert photo_in(copy) == part_after_copy(photo())
    assert PdfReader(io.BytesIO(copy)).user_access_permissions == UserAccessPermissions.PRINT
