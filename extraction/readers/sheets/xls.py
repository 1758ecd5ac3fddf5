"""XLS, the format of Excel until 2003."""

import io
from collections import Counter
from typing import Any

import xlrd

from extraction.content import Content, File, Omission
from extraction.readers.common.runs import Look
from extraction.readers.sheets import (
    binary_conditions,
    fonts,
    formats,
    grid,
    locked,
    xls_drawings,
    xls_formulas,
    xls_records,
)
from extraction.readers.sheets.references import Area
from extraction.readers.sheets.workbook import Sheet, Workbook

MEDIA_TYPE = "application/vnd.ms-excel"
EXCEL_97 = 80  # the first version whose drawings are read


def read(file: File) -> Content:
    stream, book = xls_records.stream(file.data), Workbook()
    if xls_records.is_encrypted(stream):
        stream = xls_records.stream(locked.unlock(file.data))
    source = _open(xls_records.without_needless(stream))
    cells = Cells(source)
    if source.biff_version < EXCEL_97:
        for each in source.sheets():
            cells.read(book.add_sheet(each.name, bool(each.visibility)), each)
        book.flow.left_out += Counter({Omission.DRAWING: xls_drawings.count_old(stream)})
        return grid.content(book, MEDIA_TYPE)
    pictures, is_from_libreoffice = xls_drawings.pictures(stream), xls_records.is_from_libreoffice(stream)
    worksheets = {each.name: each for each in source.sheets()}
    for name, is_hidden, start in xls_records.sheets(stream):  # xlrd passes over chart sheets
        sheet = book.add_sheet(name, is_hidden)
        if name in worksheets:
            cells.read(sheet, worksheets[name])
            xls_formulas.read(sheet, source, xls_records.records(stream, start), is_from_libreoffice)
            binary_conditions.read_xls(sheet, xls_records.records(stream, start), cells.codes)
        xls_drawings.read(sheet, xls_records.records(stream, start), pictures)
    return grid.content(book, MEDIA_TYPE)


def _open(stream: bytes) -> Any:
    # xlrd would print its warnings to the standard output, where our answer goes.
    return xlrd.open_workbook_xls(
        file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )


class Cells:
    def __init__(self, source: Any) -> None:
        self.from_1904 = bool(source.datemode)
        self.looks = dict(enumerate(map(_look, source.font_list)))
        self.codes = formats.BUILT_IN | {
            key: each.format_str for key, each in source.format_map.items() if each.format_str
        }
        self.styles = {
            index: (
                self.codes.get(style.format_key, formats.GENERAL),
                self.looks.get(style.font_index, Look()),
            )
            for index, style in enumerate(source.xf_list)
        }

    def read(self, sheet: Sheet, source: Any) -> None:
        for row in range(source.nrows):
            for column, kind in enumerate(source.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    sheet.write(row, column, self._text(source, row, column))
        sheet.hidden_rows = {row for row, info in source.rowinfo_map.items() if info.hidden}
        for column, info in source.colinfo_map.items():
            if info.hidden or not info.width:
                sheet.hide_columns(column, column)
        sheet.merged = [
            Area(top, left, below - 1, beyond - 1) for top, below, left, beyond in source.merged_cells
        ]
        for link in source.hyperlink_list:
            sheet.link(Area(link.frowx, link.fcolx, link.lrowx, link.lcolx), _address(link))
        for (row, column), note in source.cell_note_map.items():
            sheet.add_note(row, column, note.text, note.author.partition("\0")[0])

    def _text(self, source: Any, row: int, column: int) -> str:
        cell = source.cell(row, column)
        code, look = self.styles.get(cell.xf_index, (formats.GENERAL, Look()))
        match cell.ctype:
            case xlrd.XL_CELL_TEXT:
                changes = source.rich_text_runlist_map.get((row, column), [])
                looks = [(position, self.looks.get(font, Look())) for position, font in changes]
                return formats.text(fonts.with_changes(cell.value, look, looks), code)
            case xlrd.XL_CELL_BOOLEAN:
                return fonts.apply("TRUE" if cell.value else "FALSE", look)
            case xlrd.XL_CELL_ERROR:
                return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
        return fonts.apply(formats.number(cell.value, code, self.from_1904), look)


def _look(font: Any) -> Look:
    return Look(
        struck=bool(font.struck_out), height=fonts.BINARY_HEIGHTS.get(font.escapement, 0), font=font.name
    )


def _address(link: Any) -> str:
    target = link.url_or_path or ""
    if isinstance(target, bytes):  # a file's short name
        target = target.decode(errors="replace")
    return f"{target}#{link.textmark}" if link.textmark else str(target)
