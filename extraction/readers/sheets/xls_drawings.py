"""The text boxes, tick boxes, charts, pictures, header and footer of an XLS sheet. See [MS-ODRAW]."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from extraction.content import Omission
from extraction.readers.sheets import margins, xls_records
from extraction.readers.sheets.workbook import Sheet
from extraction.readers.sheets.xls_records import Records, number, text

# Records
HEADER, FOOTER, CONTINUE, OBJECT, PICTURES, DRAWING, TEXT = 0x14, 0x15, 0x3C, 0x5D, 0xEB, 0xEC, 0x1B6
CHART_TEXT, CHART_TEXT_USE = 0x100D, 0x1027
# Kinds of object. The unseen ones are a group, a filter's arrow and a note, which xlrd reads.
CHART, PICTURE, TICK_BOXES, UNSEEN = 5, 8, (11, 12), (0, 20, 25)

CHART_SHEET = b"\x20\0"
ANCHOR = re.compile(rb"\0\0\x10\xf0\x12\0\0\0..(.{16})", re.DOTALL)
PROPERTIES = re.compile(rb"(..)\x0b\xf0..\0\0", re.DOTALL)
PICTURE_NUMBER, DESCRIPTION, IS_LONG = 0x4104, 0x381, 0x8000
IS_TICKED = re.compile(rb".{22}\x0a\0\x0c\0\x01\0|.*\x12\0\x08\0\x01\0", re.DOTALL)  # in either of two places
# A picture that stands for an embedded file has a formula, whose first token says so.
IS_EMBEDDED = re.compile(rb".{22}(?:[\x07\x08]\0\x02\0..)*\x09\0.{4}\x05\0.{4}\x02", re.DOTALL)
PICTURE_START = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*")


@dataclass
class Shape:
    kind: int
    body: bytes = b""
    drawing: bytes = b""
    text: str = ""


def pictures(stream: bytes) -> dict[int, bytes]:
    """By the number that shapes use. One that is no bitmap is empty."""
    pieces, is_within = [], False
    for kind, body in xls_records.records(stream):
        is_within = kind == PICTURES or (is_within and kind == CONTINUE)
        if is_within:
            pieces.append(body)
    return dict(enumerate(_stored_pictures(b"".join(pieces)), 1))


def _stored_pictures(data: bytes) -> Iterator[bytes]:
    position = 0
    while position + 8 <= len(data):
        kind, size = number(data, position + 2), number(data, position + 4, size=4)
        position += 8
        if kind == 0xF007:
            start = PICTURE_START.search(data, position + 60, position + 90)  # after its two heads
            yield data[start.start() : position + size] if start else b""
        if kind not in (0xF000, 0xF001):  # which hold the others
            position += size


def read(sheet: Sheet, records: Records, stored: dict[int, bytes]) -> None:
    for shape in _shapes(sheet, records):
        if shape.kind in TICK_BOXES and (anchors := ANCHOR.findall(shape.drawing)):
            left, top, bottom = (number(anchors[-1], position) for position in (0, 4, 12))
            sheet.add_tick_box((top + bottom) // 2, left, bool(IS_TICKED.match(shape.body)), shape.text)
        elif shape.kind == CHART:
            sheet.leave_out(Omission.CHART, shape.text)
        elif shape.kind == PICTURE and IS_EMBEDDED.match(shape.body):
            sheet.leave_out(Omission.EMBEDDED_FILE, _picture(shape.drawing)[1])
        elif shape.kind == PICTURE:
            key, description = _picture(shape.drawing)
            sheet.add_picture(str(key), partial(bytes, stored.get(key, b"")), description)
        elif shape.kind in UNSEEN:
            pass
        elif shape.text.strip():
            sheet.add_text("Text box", " / ".join(filter(None, shape.text.splitlines())))
        else:
            sheet.leave_out(Omission.DRAWING)


def _picture(drawing: bytes) -> tuple[int, str]:
    """Its number and its alternative text. Long values follow the table of properties, in its order."""
    key, description = 0, ""
    for table in PROPERTIES.finditer(drawing):
        position = table.end() + 6 * (number(table[1], 0) >> 4)
        for entry in range(table.end(), position, 6):
            name, value = number(drawing, entry), number(drawing, entry + 2, size=4)
            if name == PICTURE_NUMBER:
                key = value
            elif name & IS_LONG:
                if name & 0x3FFF == DESCRIPTION:
                    description = drawing[position : position + value].decode("utf-16-le", "replace")
                position += value
    return key, description.rstrip("\0")


def count_old(stream: bytes) -> int:
    """The objects of Excel 95 and earlier, which are not read."""
    return sum(kind == OBJECT for kind, _ in xls_records.all_records(stream))


def _shapes(sheet: Sheet, records: Records) -> list[Shape]:
    """A shape's drawing comes before its object, and its text after."""
    _, head = next(records, (0, b""))
    shapes = [Shape(CHART if head[2:4] == CHART_SHEET else UNSEEN[0])]
    drawing, chart_text, awaited = b"", "", 0
    for kind, body in records:
        if kind == CONTINUE and awaited > 0:
            piece = text(body, awaited)
            shapes[-1].text += piece
            awaited -= len(piece.encode("utf-16-le")) // 2
        elif kind in (DRAWING, CONTINUE):
            drawing = body
        elif kind == OBJECT:
            shapes.append(Shape(number(body, 4), body, drawing))
        elif kind == TEXT:
            awaited = number(body, 10)
        elif kind == CHART_TEXT:
            chart_text = text(body[3:], number(body, 2, size=1))
        elif kind == CHART_TEXT_USE and number(body, 0) == 1:  # as the title
            shapes[-1].text = chart_text
        elif kind in (HEADER, FOOTER):
            sheet.add_text(
                "Header" if kind == HEADER else "Footer", margins.text(text(body[2:], number(body, 0)))
            )
    return shapes
