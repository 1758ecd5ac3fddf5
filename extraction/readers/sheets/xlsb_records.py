"""The records, styles and strings of an XLSB file. Microsoft describes them in [MS-XLSB]."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from extraction import refusals
from extraction.readers.common.runs import Look
from extraction.readers.sheets import fonts, formats
from extraction.readers.sheets.xls_records import number
from extraction.readers.sheets.xlsx_text import Style

FONT, FORMAT, STYLE, CELL_STYLES = 43, 44, 47, 617
NO_TEXT = 0xFFFFFFFF


class Styles(NamedTuple):
    cells: dict[int, Style]
    looks: dict[int, Look]


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    position = 0
    while position < len(data):
        kind, position = _variable_number(data, position)
        size, position = _variable_number(data, position)
        if position + size > len(data):
            raise refusals.damaged()
        yield kind, data[position : position + size]
        position += size


def _variable_number(data: bytes, position: int) -> tuple[int, int]:
    """Each byte has seven bits of it, and says whether another follows."""
    value = 0
    for index in range(4):
        value |= (data[position + index] & 0x7F) << 7 * index
        if data[position + index] < 0x80:
            break
    return value, position + index + 1


def text(body: bytes, position: int) -> tuple[str, int]:
    """With the position after it."""
    length = number(body, position, size=4)
    end = position + 4 + (0 if length == NO_TEXT else 2 * length)
    return body[position + 4 : end].decode("utf-16-le", "replace"), end


def rich_text(body: bytes, look: Look, styles: Styles) -> str:
    words, end = text(body, 1)
    count = number(body, end, size=4) if body[0] & 1 else 0
    changes = struct.iter_unpack("<HH", body[end + 4 : end + 4 + 4 * count])
    return fonts.with_changes(words, look, [(at, styles.looks.get(font, Look())) for at, font in changes])


def styles(data: bytes) -> Styles:
    found, codes, is_of_cells = Styles({}, {}), dict(formats.BUILT_IN), False
    for kind, body in records(data):
        if kind == FORMAT:
            codes[number(body, 0)] = text(body, 2)[0]
        elif kind == FONT:
            height = fonts.BINARY_HEIGHTS.get(number(body, 6), 0)
            found.looks[len(found.looks)] = Look(
                struck=bool(body[2] & 8), height=height, font=text(body, 21)[0]
            )
        elif kind == CELL_STYLES:
            is_of_cells = True
        elif kind == STYLE and is_of_cells:
            code = codes.get(number(body, 2), formats.GENERAL)
            found.cells[len(found.cells)] = Style(code, found.looks.get(number(body, 4), Look()))
    return found
