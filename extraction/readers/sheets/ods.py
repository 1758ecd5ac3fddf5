"""OpenDocument spreadsheets, packed (ODS) or flat (FODS)."""

import re
from xml.etree.ElementTree import Element

from extraction import refusals
from extraction.content import Content, File
from extraction.readers.office.markup import number
from extraction.readers.office.package import Package
from extraction.readers.sheets import grid, markup, ods_cells
from extraction.readers.sheets.markup import attributes
from extraction.readers.sheets.ods_drawings import Drawings
from extraction.readers.sheets.ods_styles import Styles
from extraction.readers.sheets.references import COLUMNS, ROWS, Area
from extraction.readers.sheets.workbook import Sheet, Workbook

MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
SHEET_NAME = re.compile(r"(?:\$?'(?:[^']|'')*'|[^\s.:']*+)\.")  # as in 'My data'.B2


def read(file: File) -> Content:
    package = Package(file.data) if file.data.startswith(b"PK") else None
    book, styles = Workbook(), Styles()
    drawings = Drawings(styles, package)
    if package:
        for element in package.xml("styles.xml").iter():
            styles.add(element)
    _read_sheets(package.read("content.xml") if package else file.data, book, styles, drawings)
    return grid.content(book, MEDIA_TYPE)


def _read_sheets(data: bytes, book: Workbook, styles: Styles, drawings: Drawings) -> None:
    tables: list[Table | None] = []  # a chart has a table of its own, within its sheet's
    for event, element in markup.events(data):
        if event == "start":
            if element.tag == "table":
                tables.append(None if tables else Table(book, element, styles, drawings))
        elif element.tag == "table":
            tables.pop()
        elif not tables:
            styles.add(element)
        elif table := tables[-1]:
            table.add(element)


class Table:
    def __init__(self, book: Workbook, element: Element, styles: Styles, drawings: Drawings) -> None:
        stated = attributes(element)
        properties = styles.of(stated.get("style-name"))
        self.sheet: Sheet = book.add_sheet(stated.get("name", ""), properties.get("display") == "false")
        self.styles, self.drawings = styles, drawings
        self.column_styles: list[str] = []
        self.row = 0
        for kind, text in styles.margins.get(properties.get("master-page-name", "Default"), []):
            self.sheet.add_text(kind, text)

    def add(self, element: Element) -> None:
        match element.tag:
            case "table-column":
                self._add_columns(attributes(element))
            case "table-row":
                self._add_rows(element)
                element.clear()
            case "checkbox" | "radio":
                self.drawings.add_tick_box(element)
            case "conditional-format":
                self._add_conditions(element)
            case "shapes":
                self.drawings.read(self.sheet, element)

    def _add_conditions(self, element: Element) -> None:
        ranges = SHEET_NAME.sub("", attributes(element).get("target-range-address", "")).split()
        for stated in map(attributes, element.findall("condition")):
            style = self.styles.of(stated.get("apply-style-name"))
            code = self.styles.number_formats.get(style.get("data-style-name", ""), "0")
            if ranges and code != "0":
                self.sheet.add_conditional_format(ranges, code, stated.get("value", ""))

    def _add_columns(self, stated: dict[str, str]) -> None:
        first = len(self.column_styles)
        count = min(number(stated.get("number-columns-repeated"), 1), COLUMNS - first)
        self.column_styles += [stated.get("default-cell-style-name", "")] * count
        if stated.get("visibility", "visible") != "visible":
            self.sheet.hide_columns(first, first + count - 1)

    def _add_rows(self, element: Element) -> None:
        stated = attributes(element)
        rows = range(self.row, self.row + number(stated.get("number-rows-repeated"), 1))
        column = 0
        for cell in element:
            column = self._add_cells(cell, rows, column, stated.get("default-cell-style-name"))
        if stated.get("visibility", "visible") != "visible" and self.row in self.sheet.rows:
            self.sheet.hidden_rows.update(rows)
        self.row = rows.stop

    def _add_cells(self, cell: Element, rows: range, left: int, row_style: str | None) -> int:
        stated = attributes(cell)
        columns = range(left, left + number(stated.get("number-columns-repeated"), 1))
        if len(cell) or "value-type" in stated or "formula" in stated:
            self._write(cell, stated, rows, columns, stated.get("style-name") or row_style)
            self.drawings.read(self.sheet, cell, (rows.start, left))
        return columns.stop

    def _write(
        self, cell: Element, stated: dict[str, str], rows: range, columns: range, style: str | None
    ) -> None:
        height, width = (number(stated.get(f"number-{each}-spanned"), 1) for each in ("rows", "columns"))
        texts: dict[str, str] = {}  # by style, which is all that differs between repeats
        for column in columns:
            name = style or "".join(self.column_styles[column : column + 1])
            if name not in texts:
                texts[name] = ods_cells.cell_text(cell, stated, self.styles, self.styles.of(name))
            text = texts[name]
            if not text.strip():
                return
            if columns.stop > COLUMNS or rows.stop > ROWS:
                raise refusals.too_large(f"a sheet has more than {ROWS:,} rows or {COLUMNS:,} columns")
            for row in rows:
                self.sheet.write(row, column, text)
                if height * width > 1:
                    self.sheet.merged.append(Area(row, column, row + height - 1, column + width - 1))
