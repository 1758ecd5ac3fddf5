"""The records of an XLS file, for what xlrd passes over. Microsoft describes them in [MS-XLS]."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import takewhile

from olefile import MAGIC, OleFileIO

from extraction import refusals

START, END, PASSWORD, WRITER, SHEET, NOTE = 0x809, 0x0A, 0x2F, 0x5C, 0x85, 0x1C
# The writer, the code page, defined names, colours and named styles. xlrd fails on flaws in them.
# It also fails on a sound rule of conditional formatting that has a number format.
NEEDLESS = (WRITER, 0x42, 0x18, 0x92, 0x293, 0x1B1)
EXCEL_97_START = re.compile(rb"\x09\x08.\0\0\x06\x05\0", re.DOTALL)
STREAM_NAME = re.compile("book\0".encode("utf-16-le"), re.IGNORECASE)

Records = Iterator[tuple[int, bytes]]


def stream(data: bytes) -> bytes:
    if data[0] != MAGIC[0]:  # Excel 4, and some programs' exports, have no container
        return data
    if not STREAM_NAME.search(data):  # which is at the end of a workbook, so one that is cut off lacks it
        raise refusals.damaged() if EXCEL_97_START.search(data) else _other_format()
    container = OleFileIO(io.BytesIO(data))  # like Excel, and unlike xlrd, it does not mind small flaws
    for name in ("Workbook", "Book"):
        if container.exists(name):
            if len(content := bytes(container.openstream(name).read())) < container.get_size(name):
                raise refusals.damaged()
            return content
    raise _other_format()


def _other_format() -> refusals.FileRefused:
    return refusals.unsupported("It is in an old Office format: save it as DOCX, PPTX or PDF.")


def all_records(data: bytes, position: int = 0) -> Records:
    while position + 4 <= len(data):
        kind, size = struct.unpack_from("<HH", data, position)
        yield kind, data[position + 4 : position + 4 + size]
        position += 4 + size


def records(data: bytes, position: int = 0) -> Records:
    """Those of the workbook's head or of one sheet, with the charts in it."""
    depth = 0
    for kind, body in all_records(data, position):
        yield kind, body
        if kind == START:
            depth += 1
        elif kind == END:
            depth -= 1
        if not depth:
            return


def without_needless(data: bytes) -> bytes:
    """Those records become of an unknown kind, so that the others stay where they are."""
    if not EXCEL_97_START.match(data):  # earlier versions do need their code page
        return data
    changed, position = bytearray(data), 0
    for kind, body in all_records(data):
        if kind in NEEDLESS:
            changed[position : position + 2] = b"\xff\xff"
        elif kind == NOTE:
            struct.pack_into("<H", changed, position + 12, _padded_author_length(body))
        position += 4 + len(body)
    return bytes(changed)


def _padded_author_length(note: bytes) -> int:
    """xlrd fails on over one byte after the name, so any further padding has to count as part of it."""
    width = 2 if number(note, 10, size=1) & 1 else 1
    return max(number(note, 8), (len(note) - 13 + width) // width)


def is_encrypted(data: bytes) -> bool:
    return any(kind == PASSWORD for kind, _ in takewhile(lambda record: record[0] != END, all_records(data)))


def is_from_libreoffice(data: bytes) -> bool:
    return any(kind == WRITER and body[3:].strip() == b"Calc" for kind, body in records(data))


def sheets(data: bytes) -> Iterator[tuple[str, bool, int]]:
    """Each one's name, whether it is hidden, and where it starts."""
    for kind, body in records(data):
        if kind == SHEET:
            yield text(body[7:], body[6]), bool(body[4] & 3), number(body, 0, size=4)


def number(body: bytes, position: int, size: int = 2) -> int:
    return int.from_bytes(body[position : position + size], "little")


def text(body: bytes, length: int) -> str:
    """Its first byte says whether a character takes one byte or two."""
    if number(body, 0, size=1) & 1:
        return body[1 : 1 + 2 * length].decode("utf-16-le", "replace")
    return body[1 : 1 + length].decode("latin-1")
