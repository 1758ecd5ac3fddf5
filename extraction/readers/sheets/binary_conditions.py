"""The number formats that conditional formatting sets in XLS and XLSB. The conditions are not decoded."""

import struct
from collections.abc import Iterator

from extraction.readers.sheets import formats, xls_records, xlsb_records
from extraction.readers.sheets.references import cell_name
from extraction.readers.sheets.workbook import Sheet
from extraction.readers.sheets.xls_records import Records, number

# XLS. What Excel 2007 added has a longer head, or extends an earlier range by its number.
RANGES = {0x1B0: 0, 0x879: 12}  # with the length of that head
RULE, NEW_RULE, EXTENSION = 0x1B1, 0x87A, 0x87B
HAS_FORMAT, KEEPS_FORMAT = 1 << 25, 1 << 19
# XLSB
XLSB_RANGE, XLSB_RULE, XLSB_STYLE, CODE, FORMAT_NUMBER = 461, 463, 507, 38, 41


def read_xls(sheet: Sheet, records: Records, codes: dict[int, str]) -> None:
    ranges: dict[int, list[str]] = {}
    key = 0
    for kind, body in records:
        if kind in RANGES:
            key = number(body, RANGES[kind] + 2) >> 1
            ranges[key] = _cells(body[RANGES[kind] + 14 :], "<4H")
        elif kind == EXTENSION:
            key = number(body, 16)
            if number(body, 25, size=1):
                _add(sheet, ranges.get(key, []), _xls_code(body[30:], codes))
        elif kind == RULE:
            _add(sheet, ranges.get(key, []), _xls_code(body[6:], codes))
        elif kind == NEW_RULE and number(body, 18, size=4):  # a colour scale has no style
            _add(sheet, ranges.get(key, []), _xls_code(body[22:], codes))


def _xls_code(style: bytes, codes: dict[int, str]) -> str:
    if number(style, 0, size=4) & (HAS_FORMAT | KEEPS_FORMAT) != HAS_FORMAT:
        return ""
    if number(style, 4) & 1:
        return xls_records.text(style[10:], number(style, 8))
    return codes.get(number(style, 7, size=1), "")


def xlsb_codes(styles: bytes) -> dict[int, str]:
    """The number formats that rules refer to."""
    bodies = (body for kind, body in xlsb_records.records(styles) if kind == XLSB_STYLE)
    return dict(enumerate(_xlsb_code(dict(_properties(body))) for body in bodies))


def _properties(style: bytes) -> Iterator[tuple[int, bytes]]:
    position = 6
    while (size := number(style, position + 2)) >= 4:
        yield number(style, position), style[position + 4 : position + size]
        position += size


def _xlsb_code(properties: dict[int, bytes]) -> str:
    code = properties.get(CODE, b"")[2:].decode("utf-16-le", "replace")
    return code or formats.BUILT_IN.get(number(properties.get(FORMAT_NUMBER, b""), 0), "")


def read_xlsb(sheet: Sheet, records: Records, codes: dict[int, str]) -> None:
    cells = []
    for kind, body in records:
        if kind == XLSB_RANGE:
            cells = _cells(body[12:], "<4I")
        elif kind == XLSB_RULE:
            _add(sheet, cells, codes.get(number(body, 8, size=4), ""))


def _cells(areas: bytes, layout: str) -> list[str]:
    whole = areas[: len(areas) - len(areas) % struct.calcsize(layout)]
    corners = struct.iter_unpack(layout, whole)
    return [f"{cell_name(top, left)}:{cell_name(bottom, right)}" for top, bottom, left, right in corners]


def _add(sheet: Sheet, cells: list[str], code: str) -> None:
    if cells and code not in ("", formats.GENERAL):
        sheet.add_conditional_format(cells, code, "a condition holds, which was not read")
