"""Removes what a photo notes beside its pixels, without drawing it again, so that it looks exactly as it did.

A JPEG or PNG keeps only the parts that a viewer needs. In a drawing that holds photos, each is padded to its
old length, since such a file counts on its own offsets.
"""

import contextlib
import re
import zlib

from PIL import ExifTags, Image

from extraction import refusals

JPEG, PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
JPEG_OR_PNG = re.compile(re.escape(JPEG) + rb"[\xc4\xdb\xe0-\xef\xfe]|" + re.escape(PNG))

JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # the others have no length, and are picture data
JPEG_END, JPEG_SCAN, JPEG_COMMENT = 0xD9, 0xDA, 0xFE
JPEG_COLOURS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
EXIF = b"Exif\0\0"
PNG_PICTURE = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split()

JPEG_2000 = b"\0\0\0\x0cjP  "
PHOTOS = (JPEG, PNG, JPEG_2000)

# Any format's EXIF points to its time and its place with these entries. Then come XMP, IPTC and a film.
NOTES = re.compile(
    rb"(?:\x69\x87|\x25\x88)[\x04\x0d]\0\x01\0\0\0|(?:\x87\x69|\x88\x25)\0[\x04\x0d]\0\0\0\x01"
    rb"|<x:x[ma]pmeta|<rdf:RDF|Photoshop 3\.0\0|Raw profile type|\0\0\0[\x10-\x40]ftyp(?!jp)"
)
# A drawing can carry the PDF or SVG that it was made from, and these signs show a file packed in that.
PACKED = re.compile(rb"Decode\s*/(?:DCT|JPX)Decode|/EmbeddedFile|;base64,")
XMP = re.compile(rb"<\?xpacket begin.*?<\?xpacket end[^>]*>|<x:x[ma]pmeta.*?</x:x[ma]pmeta>", re.DOTALL)


def without_notes(photo: bytes) -> bytes:
    if photo.startswith((JPEG, PNG)):
        return _bare(photo, 0)[0]  # what follows its end is a preview or a film, with notes of its own
    blanked = bytearray(photo)
    if photo.startswith(JPEG_2000):
        _blank_boxes(blanked)
    return without_notes_within(bytes(blanked))


def without_notes_within(data: bytes) -> bytes:
    """Raises `FileRefused` if notes remain, as those of a photo that is cut into pieces do."""
    blanked, position = bytearray(data), 0
    while found := JPEG_OR_PNG.search(data, position):
        start, position = found.span()
        bare, end = _bare(data, start, strict=True)
        if end and len(bare) <= end - start:
            blanked[start:end] = bare.ljust(end - start, b"\0")
            position = end
    cleaned = XMP.sub(lambda packet: b" " * len(packet[0]), blanked)
    if NOTES.search(cleaned) or PACKED.search(cleaned):
        raise refusals.unsearchable()
    return cleaned


def _bare(data: bytes, start: int, *, strict: bool = False) -> tuple[bytes, int | None]:
    """The photo, and its end if it has one. `strict` gives up at bytes that do not belong in a JPEG."""
    is_jpeg = data.startswith(JPEG, start)
    pieces, end = _bare_jpeg(data, start, strict) if is_jpeg else _bare_png(data, start)
    return b"".join(pieces), end


def _bare_jpeg(data: bytes, start: int, strict: bool) -> tuple[list[bytes], int | None]:
    kept, position, scanning = [JPEG[:2]], start + 2, False
    while marker := JPEG_MARKER.search(data, position):
        kind = marker[0][1]
        if scanning:
            kept.append(data[position : marker.start()])
        elif strict and (marker.start() > position or kind < 0xC0):
            return kept, None
        if kind == JPEG_END:
            return [*kept, marker[0]], marker.end()
        position = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        body, scanning = data[marker.end() + 2 : position], kind == JPEG_SCAN
        if not (0xE0 <= kind <= 0xEF or kind == JPEG_COMMENT) or body.startswith(JPEG_COLOURS):
            kept.append(data[marker.start() : position])
        elif body.startswith(EXIF) and (exif := _orientation_only(body)):
            kept.append(marker[0] + (len(exif) + 2).to_bytes(2) + exif)
    return [*kept, data[position:] if scanning else b""], None


def _bare_png(data: bytes, start: int) -> tuple[list[bytes], int | None]:
    kept, position = [PNG], start + len(PNG)
    while (kind := data[position + 4 : position + 8]).isalpha():
        end = position + 12 + int.from_bytes(data[position : position + 4])
        if kind in PNG_PICTURE:
            kept.append(data[position:end])
        elif kind == b"eXIf" and (exif := _orientation_only(data[position + 8 : end - 4])[len(EXIF) :]):
            kept.append(len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4))
        if kind == b"IEND" and end <= len(data):
            return kept, end
        position = end
    return kept, None


def _orientation_only(exif: bytes) -> bytes:
    """Some viewers turn a photo by it. Empty if the photo is upright."""
    old, new = Image.Exif(), Image.Exif()
    with contextlib.suppress(Exception):  # on broken EXIF, Pillow raises anything at all
        old.load(exif)
        if (orientation := old[ExifTags.Base.Orientation]) in range(2, 9):
            new[ExifTags.Base.Orientation] = orientation
            return new.tobytes()
    return b""


def _blank_boxes(photo: bytearray) -> None:
    start = 0
    while start + 8 <= len(photo):
        size = int.from_bytes(photo[start : start + 4])
        end = min(start + size, len(photo)) if size >= 8 else len(photo)
        if bytes(photo[start + 4 : start + 8]) in (b"uuid", b"xml "):
            photo[start + 4 : end] = b"free".ljust(end - start - 4, b"\0")
        start = end
