"""XLSB, which is XLSX with its sheets as binary records."""

import struct
from dataclasses import dataclass

from xlrd import error_text_from_code
from xlrd.sheet import unpack_RK

from extraction.content import Content
from extraction.readers.common.runs import Look
from extraction.readers.office.package import Part
from extraction.readers.sheets import (
    binary_conditions,
    fonts,
    formats,
    grid,
    margins,
    xlsb_records,
    xlsx_drawings,
    xlsx_notes,
    xlsx_tick_boxes,
)
from extraction.readers.sheets.references import Area
from extraction.readers.sheets.workbook import Sheet, Workbook
from extraction.readers.sheets.xls_records import Records, number
from extraction.readers.sheets.xlsb_records import Styles, records, rich_text, text
from extraction.readers.sheets.xlsx_text import Style

MEDIA_TYPE = "application/vnd.ms-excel.sheet.binary.macroEnabled.12"

ROW, STRING, COLUMNS, PROPERTIES, SHEET, MERGE, MARGINS, LINK = 0, 19, 60, 153, 156, 176, 479, 494
AUTHOR, NOTE, NOTE_TEXT = 632, 635, 637
DRAWINGS = (550, 551)
# Kinds of cell. A formula's result is stored as a value is.
BLANK, SHORT_NUMBER, SHARED_TEXT, RICH_TEXT = 1, 2, 7, 62
ERRORS, BOOLEANS, NUMBERS, TEXTS = (3, 11), (4, 10), (5, 9), (6, 8)
CELLS = (*range(1, 12), RICH_TEXT)
FOLLOWING_CELLS = range(12, 19)  # the first seven kinds again, without their column


@dataclass
class Cells:
    strings: list[bytes]
    styles: Styles
    from_1904: bool

    def text(self, kind: int, body: bytes) -> str:
        code, look, _ = self.styles.cells.get(number(body, 0, size=3), Style())
        if kind in (SHARED_TEXT, RICH_TEXT):
            string = self.strings[number(body, 4, size=4)] if kind == SHARED_TEXT else body[4:]
            return formats.text(rich_text(string, look, self.styles), code)
        if kind in TEXTS:
            return formats.text(fonts.apply(text(body, 4)[0], look), code)
        if kind in ERRORS:
            return str(error_text_from_code.get(body[4], "#N/A"))
        if kind in BOOLEANS:
            return fonts.apply("TRUE" if body[4] else "FALSE", look)
        if kind == BLANK:
            return ""
        value = struct.unpack_from("<d", body, 4)[0] if kind in NUMBERS else unpack_RK(body[4:8])
        return fonts.apply(formats.number(value, code, self.from_1904), look)


def read(main: Part) -> Content:
    book, head, people = Workbook(), list(records(main.read())), xlsx_notes.people(main)
    styles = main.related("styles").read()
    rule_codes = binary_conditions.xlsb_codes(styles)
    cells = Cells(
        [body for kind, body in records(main.related("sharedStrings").read()) if kind == STRING],
        xlsb_records.styles(styles),
        from_1904=any(body[0] & 1 for kind, body in head if kind == PROPERTIES),
    )
    for entry in (body for kind, body in head if kind == SHEET):
        key, end = text(entry, 8)
        sheet, part = book.add_sheet(text(entry, end)[0], bool(entry[0])), main.follow(key)
        data = part.read()
        _read_sheet(sheet, part, records(data), cells)
        binary_conditions.read_xlsb(sheet, records(data), rule_codes)
        _read_notes(sheet, part, cells.styles, xlsx_notes.read_discussions(sheet, part, people))
        xlsx_tick_boxes.read(sheet, part)
        xlsx_drawings.read(sheet, part)
    return grid.content(book, MEDIA_TYPE)


def _read_sheet(sheet: Sheet, part: Part, stored: Records, cells: Cells) -> None:
    row, column = 0, -1
    for kind, body in stored:
        if kind in CELLS:
            column = number(body, 0, size=4)
            sheet.write(row, column, cells.text(kind, body[4:]))
        elif kind in FOLLOWING_CELLS:
            column += 1
            sheet.write(row, column, cells.text(kind - FOLLOWING_CELLS[0] + BLANK, body))
        elif kind == ROW:
            row, column = number(body, 0, size=4), -1
            if body[11] & 0x10:
                sheet.hidden_rows.add(row)
        else:
            _read_layout(sheet, part, kind, body)


def _read_layout(sheet: Sheet, part: Part, kind: int, body: bytes) -> None:
    if kind == COLUMNS and body[16] & 1:
        sheet.hide_columns(*struct.unpack_from("<II", body))
    elif kind in DRAWINGS:
        part.require(text(body, 0)[0])
    elif kind == MERGE:
        sheet.merged.append(_area(body))
    elif kind == LINK:
        key, end = text(body, 16)
        location, _ = text(body, end)
        sheet.link(_area(body), part.address(key) + (location and f"#{location}"))
    elif kind == MARGINS:
        end = 2
        for name in ("Header", "Footer") * 3:  # of odd pages, even pages and the first
            margin, end = text(body, end)
            sheet.add_text(name, margins.text(margin))


def _read_notes(sheet: Sheet, part: Part, styles: Styles, discussed: set[Area]) -> None:
    authors: dict[int, str] = {}
    author, area = "", Area(0, 0, 0, 0)
    for kind, body in records(part.related("comments").read()):
        if kind == AUTHOR:
            authors[len(authors)] = text(body, 0)[0]
        elif kind == NOTE:
            author, area = authors.get(number(body, 0, size=4), ""), _area(body[4:])
        elif kind == NOTE_TEXT and area not in discussed:
            sheet.add_note(area.top, area.left, rich_text(body, Look(), styles), author)


def _area(body: bytes) -> Area:
    top, bottom, left, right = struct.unpack_from("<4I", body)
    return Area(top, left, bottom, right)
