"""Removes what a photo notes beside its pixels, without drawing it again, so that it looks exactly as it did.

A JPEG or PNG keeps only the parts that a viewer needs. In any other format, and in a drawing or an object
that holds photos, the notes are overwritten where they are, since such a file counts on its own offsets.
"""

import contextlib
import re
import struct
import zlib
from collections.abc import Iterator

from PIL import ExifTags, Image

JPEG, PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
JPEG_OR_PNG = re.compile(re.escape(JPEG) + rb"[\xc4\xdb\xe0-\xef\xfe]|" + re.escape(PNG))

JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # the others have no length, and are picture data
JPEG_END, JPEG_SCAN, JPEG_COMMENT = 0xD9, 0xDA, 0xFE
JPEG_COLOURS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
EXIF = b"Exif\0\0"
PNG_PICTURE = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split()

JPEG_2000 = b"\0\0\0\x0cjP  "

# EXIF is laid out as a TIFF file is, and so is the JPEG XR in which Word keeps a retouched photo's original.
TIFF = re.compile(rb"II\*\0|MM\0\*|II\xbc\x01")
TIFF_DIRECTORIES = (ExifTags.IFD.Exif, ExifTags.IFD.GPSInfo)
TIFF_NOTES = (ExifTags.Base.XMLPacket, ExifTags.Base.IPTCNAA, ExifTags.Base.ImageResources)
TIFF_VALUE_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}
XMP = re.compile(rb"<\?xpacket begin.*?<\?xpacket end[^>]*>|<x:x[ma]pmeta.*?</x:x[ma]pmeta>", re.DOTALL)


def without_notes(data: bytes) -> bytes:
    if data.startswith((JPEG, PNG)):
        return _bare(data, 0)[0]  # what follows its end is a preview or a film, with notes of its own
    blanked = bytearray(data)
    if data.startswith(JPEG_2000):
        _blank_boxes(blanked)
    for start, end, bare in _photos_within(data):
        blanked[start:end] = bare.ljust(end - start, b"\0")
    for header in TIFF.finditer(bytes(blanked)):
        with contextlib.suppress(struct.error):  # the same four bytes by chance
            _blank_tiff(memoryview(blanked)[header.start() :])
    return XMP.sub(lambda packet: b" " * len(packet[0]), blanked)


def _photos_within(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    position = 0
    while found := JPEG_OR_PNG.search(data, position):
        position = found.end()
        with contextlib.suppress(ValueError):
            bare, end = _bare(data, found.start(), strict=True)
            if len(bare) <= end - found.start():
                yield found.start(), end, bare
                position = end


def _bare(data: bytes, start: int, *, strict: bool = False) -> tuple[bytes, int]:
    """The photo and where it ended. `strict` raises `ValueError` unless it is whole and in one piece."""
    read = _bare_jpeg if data.startswith(JPEG, start) else _bare_png
    pieces, end = read(data, start, strict)
    if strict and end is None:
        raise ValueError("The photo has no end.")
    return b"".join(pieces), end or len(data)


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


def _bare_png(data: bytes, start: int, strict: bool) -> tuple[list[bytes], int | None]:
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


def _blank_tiff(tiff: memoryview) -> None:
    order, seen = "<" if bytes(tiff[:2]) == b"II" else ">", {0}
    (page,) = struct.unpack_from(f"{order}I", tiff, 4)
    while page not in seen:
        seen.add(page)
        entries = _entries(tiff, order, page)
        for tag, size, value in entries:
            if tag in TIFF_DIRECTORIES and size == 4:
                notes = _entries(tiff, order, value)
                for _, note_size, note in notes:
                    _blank(tiff, note, note_size)
                _blank(tiff, value, 2 + 12 * len(notes))
            elif tag in TIFF_NOTES:
                _blank(tiff, value, size)
        (page,) = struct.unpack_from(f"{order}I", tiff, page + 2 + 12 * len(entries))


def _entries(tiff: memoryview, order: str, directory: int) -> list[tuple[int, int, int]]:
    """Each entry's tag, its size in bytes, and its value, which is an offset if the size is over four."""
    (length,) = struct.unpack_from(f"{order}H", tiff, directory)
    entries = []
    for number in range(length):
        tag, kind, count, value = struct.unpack_from(f"{order}HHII", tiff, directory + 2 + 12 * number)
        if kind not in range(1, 14):
            break
        entries.append((tag, count * TIFF_VALUE_BYTES.get(kind, 1), value))
    return entries


def _blank(tiff: memoryview, offset: int, size: int) -> None:
    if size > 4 and offset + size <= len(tiff):
        tiff[offset : offset + size] = bytes(size)
