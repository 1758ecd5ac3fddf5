"""Copies a file for people other than its uploader, without the metadata of its photos.

Only the kinds that are listed here pass, since any other could hold a photo or a film where we cannot look.
A file with nothing to remove comes back byte for byte, so that its signature stays valid.
"""

import gzip
import io
import re
import zipfile
from functools import partial

from extraction import kinds, limits, refusals
from extraction.answers import Copy
from extraction.copies import encoded, image, ole, photo_notes

GZIP, ZIP = b"\x1f\x8b\x08", b"PK\x03\x04"
REDRAWN = re.compile(rb"GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|....ftypavi[fs]", re.DOTALL)
# These pack no other files, so a photo in one lies open to a search.
DRAWING = rb"\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a|[\x01\x02]\0\x09\0\0[\x01\x03]|VCLMTF|BM....\0\0\0\0"
FONT, SOUND = rb"\0\x01\0\0\0|OTTO\0|ttcf\0|wOF[F2]", rb"RIFF....WAVE|ID3[\x02-\x04]|\xff[\xf3\xfb]"
OPEN_KIND = re.compile(b"|".join([DRAWING, FONT, SOUND]), re.DOTALL)
# So do these, which only their names tell: fonts, signatures, settings, and the cells of a binary workbook.
OPEN_PART = re.compile(
    r".*\.(odttf|fntdata|eot|ico|p7s)|layout-cache|xl/model/item\.data|xl/(?!embeddings/|media/).*\.bin"
    r"|.*/(printerSettings|vbaProjectSignature|attachedToolbars|activeX)\w*\.bin",
    re.IGNORECASE,
)


def copy(data: bytes) -> Copy:
    if kinds.HEIC.match(data):
        return image.copy(data)
    with refusals.for_any_failure():
        bare = _copy(data, "", depth=0)
    if len(bare) > limits.SHARED_COPY_BYTES:
        raise refusals.too_large("its copy is over the limit")
    return Copy(bare)


def _copy(data: bytes, name: str, depth: int) -> bytes:
    if depth > limits.NESTED_FILES:
        raise refusals.unsearchable()
    copy_inner = partial(_copy_or_empty, depth=depth + 1)
    if data.startswith(photo_notes.PHOTOS):
        return photo_notes.without_notes(data)
    if data.startswith(b"GIF8") and not photo_notes.NOTES.search(data):
        return data  # an animation takes long to draw again
    if REDRAWN.match(data):
        return image.copy(data).data
    if data.startswith(ZIP):
        return _copy_archive(data, depth + 1)
    if data.startswith(GZIP):  # such as a packed drawing: EMZ, WMZ or SVGZ
        plain = gzip.decompress(data)
        bare = _copy(plain, "", depth + 1)
        return data if bare == plain else gzip.compress(bare)
    if data.startswith(ole.SIGNATURE):
        ole.require_bare(data)
        return data
    if kinds.PDF.match(data):
        from extraction.copies.pdf import copy_pdf  # only the library for this kind is loaded

        return copy_pdf(data, copy_inner)
    if encoded.is_text(data):
        return encoded.copy_text(data, copy_inner)
    if OPEN_KIND.match(data) or OPEN_PART.fullmatch(name):
        return photo_notes.without_notes_within(data)
    raise refusals.unsearchable()


def _copy_or_empty(data: bytes, name: str = "", *, depth: int) -> bytes:
    try:
        return _copy(data, name, depth)
    except (MemoryError, ImportError):
        raise
    except Exception:  # on a broken file these libraries raise anything at all
        return b""


def _copy_archive(data: bytes, depth: int) -> bytes:
    """A document can do without an object or a film. In a plain archive, an emptied file would mislead."""
    changed = False
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output := io.BytesIO(), "w") as new:
        is_document = bool({"mimetype", "[Content_Types].xml"} & set(old.namelist()))
        for entry in old.infolist():
            is_dispensable = is_document and not entry.filename.endswith((".xml", ".rels"))
            copy_part = _copy_or_empty if is_dispensable else _copy
            part = old.read(entry)
            bare = copy_part(part, entry.filename, depth=depth)
            changed |= bare != part
            plain_entry = zipfile.ZipInfo(entry.filename, entry.date_time)
            plain_entry.create_system, plain_entry.external_attr = entry.create_system, entry.external_attr
            new.writestr(plain_entry, bare, entry.compress_type)
    return output.getvalue() if changed else data
