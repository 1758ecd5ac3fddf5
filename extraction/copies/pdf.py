"""Finds the photos in a PDF, and writes it again without their metadata."""

import io
import re
import secrets
import sys
from collections.abc import Callable, Iterator
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    DictionaryObject,
    EncodedStreamObject,
    IndirectObject,
    NameObject,
    StreamObject,
)

from extraction import refusals
from extraction.copies.photo_notes import without_notes

CLONE_DEPTH = 200_000  # pypdf follows a link from each page to the next by recursion
PHOTO_FILTERS = ("/DCTDecode", "/JPXDecode")
SHORT_FILTERS = {
    "/DCT": "/DCTDecode",
    "/A85": "/ASCII85Decode",
    "/AHx": "/ASCIIHexDecode",
    "/Fl": "/FlateDecode",
}
# A stream's dictionary is never packed or encrypted, so these are found in every revision of the file.
# The last is the original document, which LibreOffice can put beside the pages.
PHOTO_OR_FILE = re.compile(rb"/(?:DCTDecode|JPXDecode|EmbeddedFile|AdditionalStreams)\b")
# A program that makes a PDF of a photo may copy the photo's XMP to the page or to the whole document.
PHOTO_XMP = re.compile(rb"ns\.adobe\.com/exif/|iptc\.org/std/|photoshop:City|GPSLatitude", re.IGNORECASE)


def copy_pdf(data: bytes, copy_file: Callable[[bytes], bytes]) -> bytes:
    """`copy_file` is for the files that are attached to it."""
    document, changed, in_use = _opened(data), False, 0
    for each in list(_dictionaries(document)):
        changed |= _drop_notes(each)
        if isinstance(each, StreamObject):
            in_use += _is_photo(each) + (each.get("/Type") == "/EmbeddedFile")
            changed |= _clean_photo(each)
        for file in _attached(each):
            changed |= _clean_file(file, copy_file)
        changed |= _clean_inline_photos(each, document)
    has_leftovers = len(PHOTO_OR_FILE.findall(data)) > in_use or PHOTO_XMP.search(data)
    return _written(document) if changed or has_leftovers else data


def _dictionaries(document: PdfReader) -> Iterator[Any]:
    """All that the document still uses. The reader keeps each, so a change to one lasts."""
    waiting: list[Any] = [document.root_object]
    seen = set()
    while waiting:
        each = waiting.pop()
        each = each.get_object() if isinstance(each, IndirectObject) else each
        if isinstance(each, DictionaryObject | ArrayObject) and id(each) not in seen:
            seen.add(id(each))
            waiting.extend(each.values() if isinstance(each, DictionaryObject) else each)
            if isinstance(each, DictionaryObject):
                yield each


def _drop_notes(owner: Any) -> bool:
    """`/PieceInfo` is an editor's private data, in which Photoshop and Illustrator keep the originals."""
    unwanted = ["/PieceInfo"] if "/PieceInfo" in owner else []
    packets = [xmp.get_data() for xmp in _listed(owner, "/Metadata") if isinstance(xmp, StreamObject)]
    if packets and (owner.get("/Subtype") == "/Image" or any(map(PHOTO_XMP.search, packets))):
        unwanted.append("/Metadata")
    for key in unwanted:
        del owner[key]
    return bool(unwanted)


def _listed(stream: Any, key: str) -> list[Any]:
    value = stream.get(key, ArrayObject()).get_object()
    return [each.get_object() for each in value] if isinstance(value, list) else [value]


def _attached(owner: Any) -> list[Any]:
    forms = [form for form in _listed(owner, "/EF") if isinstance(form, DictionaryObject)]
    files = [file.get_object() for form in forms for file in form.values()]
    return files + _listed(owner, "/XFA") + _listed(owner, "/3DD")  # a form's XML, and a model with textures


def _is_photo(stream: StreamObject) -> bool:
    return any(name in PHOTO_FILTERS for name in _listed(stream, "/Filter"))


def _clean_photo(stream: StreamObject) -> bool:
    """Any other image is stored as bare pixels."""
    if not _is_photo(stream) or (bare := without_notes(photo := stream.get_data())) in (
        photo,
        photo.rstrip(),
    ):
        return False
    for key in ("/Filter", "/DecodeParms"):  # what was wrapped around the photo is undone
        if values := _listed(stream, key):
            stream[NameObject(key)] = values[-1]
    _replace_data(stream, bare)
    return True


def _clean_file(stream: Any, copy_file: Callable[[bytes], bytes]) -> bool:
    if not isinstance(stream, StreamObject) or (copy := copy_file(file := stream.get_data())) == file:
        return False
    _replace_plainly(stream, copy)
    return True


def _replace_plainly(stream: StreamObject, data: bytes) -> None:
    for key in ("/Filter", "/DecodeParms", "/Params", "/DL"):
        stream.pop(key, None)
    _replace_data(stream, data)


def _replace_data(stream: Any, data: bytes) -> None:
    """As it is to be stored. An encoded stream's own `set_data` knows only one filter."""
    StreamObject.set_data(stream, data)
    stream.decoded_self = None


def _clean_inline_photos(owner: Any, document: PdfReader) -> bool:
    """A photo can also stand among the instructions that draw a page, a form or a pattern."""
    is_drawing = isinstance(owner, StreamObject) and "/BBox" in owner
    drawings = [owner] if is_drawing else _listed(owner, "/Contents")
    changed = False
    for drawing in drawings:
        if isinstance(drawing, StreamObject) and b"/DCT" in drawing.get_data():
            content = ContentStream(drawing, document, "bytes")
            images = [image for image, operator in content.operations if operator == b"INLINE IMAGE"]
            if sum(map(_clean_inline_photo, images)):
                content.operations = content.operations  # which makes it forget the bytes that it read
                _replace_plainly(drawing, content.get_data())
                changed = True
    return changed


def _clean_inline_photo(image: dict[str, Any]) -> bool:
    settings, stream = image["settings"], EncodedStreamObject()
    names = _listed(settings, "/F") or _listed(settings, "/Filter")
    stream[NameObject("/Filter")] = ArrayObject(NameObject(SHORT_FILTERS.get(name, name)) for name in names)
    _replace_data(stream, image["data"])
    if not _clean_photo(stream):
        return False
    for key in ("/Filter", "/DP", "/DecodeParms", "/L", "/Length"):
        settings.pop(key, None)
    settings[NameObject("/F")], image["data"] = NameObject("/DCT"), stream.get_data() + b"\n"
    return True


def _written(document: PdfReader) -> bytes:
    """Earlier revisions, and objects that nothing uses, are left behind."""
    usual_depth = sys.getrecursionlimit()
    sys.setrecursionlimit(CLONE_DEPTH)
    try:
        writer = PdfWriter(clone_from=document)
    finally:
        sys.setrecursionlimit(usual_depth)
    writer.pdf_header = document.pdf_header
    if (allowed := document.user_access_permissions) is not None:
        writer.encrypt("", secrets.token_hex(), permissions_flag=allowed, algorithm="AES-256")
    writer.write(output := io.BytesIO())
    return output.getvalue()


def _opened(data: bytes) -> PdfReader:
    """Many have a password only against printing or changes, and open without one."""
    try:
        document = PdfReader(io.BytesIO(data))
    except NotImplementedError:  # encrypted for a certificate
        raise refusals.encrypted() from None
    if document.is_encrypted and not document.decrypt(""):
        raise refusals.encrypted()
    return document
