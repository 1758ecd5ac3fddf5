"""Searches an OLE file: an XLS workbook, a document's macros, or an object that another program embedded.

It is never rewritten, so it passes whole or not at all.
"""

import io
import re
import struct

import olefile

from extraction import refusals
from extraction.copies.photo_notes import NOTES, without_notes_within

SIGNATURE = b"\xd0\xcf\x11\xe0"
WORKBOOKS = ("workbook", "book")
# Any other stream belongs to a program that may pack its files in a way of its own.
OPEN_STREAM = re.compile(
    r"\x01(compobj|ole)|\x02olepres\d+|\x03(objinfo|e?print|meta|vbframe|ocxname)|\x05\w+|equation native"
    r"|workbook|book|ctls|xcb|revision log|user names|project(wm|lk)?|[fox]"
)
OPEN_FOLDERS = {"vba", "_sx_db_cur", "msodatastore"}  # macros' code, pivot tables' values, and properties
PASSWORD_RECORD = 0x2F
# A deflated EMF, WMF or PICT drawing, or a picture in the ZIP file that holds a theme or a shape.
PACKED_PICTURE = re.compile(
    rb"[\x40\x50]\x3d\x1a\xf0|[\x60\x70]\x21\x1b\xf0|[\x20\x30]\x54\x1c\xf0|/media/image"
)
NUMBER_RECORDS = (0x06, 0xBD, 0x203, 0x27E)  # among millions of numbers, one would look like a picture


def require_bare(data: bytes) -> None:
    """Raises `FileRefused` if it holds a photo with notes, or anything that cannot be searched."""
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        for path in file.listdir():
            *folders, name = (step.lower() for step in path)
            if not (OPEN_STREAM.fullmatch(name) or OPEN_FOLDERS.intersection(folders)):
                raise refusals.unsearchable()
            stream = file.openstream(path).read()
            if name in WORKBOOKS:
                stream = _joined_records(stream)
            if PACKED_PICTURE.search(stream) or without_notes_within(stream) != stream:
                raise refusals.unsearchable()
    if NOTES.search(data):  # a deleted photo stays in the sectors that no stream uses
        raise refusals.unsearchable()


def _joined_records(workbook: bytes) -> bytes:
    """A workbook cuts its pictures into records of 8 KiB."""
    bodies, position = [], 0
    while position + 4 <= len(workbook):
        kind, size = struct.unpack_from("<HH", workbook, position)
        if kind == PASSWORD_RECORD:
            raise refusals.encrypted()
        if kind not in NUMBER_RECORDS:
            bodies.append(workbook[position + 4 : position + 4 + size])
        position += 4 + size
    return b"".join(bodies)
