"""Writes each sheet as a table under its column letters and beside its row numbers.

Empty rows and columns are left out, which the numbers and letters show. Nothing is padded, since a sheet
has many cells and a model's user pays for each character.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice, product

from extraction import limits, notation, refusals
from extraction.content import Block, Content, collect
from extraction.readers.sheets import terse
from extraction.readers.sheets.references import Area, cell_name, column_name
from extraction.readers.sheets.workbook import Sheet, Workbook

MARKED_CELLS = 50  # a merged cell that covers more states its extent instead
NUMBERED_EVERY = 100  # rows, in a terse table


def content(book: Workbook, media_type: str) -> Content:
    try:
        blocks = collect(_blocks(book, is_terse=False))
    except refusals.FileRefused:  # our own marks must not be why a workbook is too long
        blocks = collect(_blocks(book, is_terse=True))
    return Content(media_type, blocks, book.flow.left_out)


def _blocks(book: Workbook, is_terse: bool) -> Iterator[Block]:
    for sheet in book.sheets:
        if any(sheet.rows.values()):
            yield Block(_joined(Table(sheet, is_terse).lines()), sheet.place)
        yield from sheet.floating


def _joined(lines: Iterator[str]) -> str:
    kept, length = [], 0
    for line in lines:
        kept.append(line)
        if (length := length + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
    return "\n".join(kept)


class Table:
    def __init__(self, sheet: Sheet, is_terse: bool) -> None:
        self.sheet, self.is_terse = sheet, is_terse
        self.cells = {row: dict(cells) for row, cells in sorted(sheet.rows.items()) if cells}
        self.rows = list(self.cells)
        self.columns = sorted(set().union(*self.cells.values()))
        self.units = terse.shorten(self.cells) if is_terse else {}
        if not is_terse:
            self._mark_conditional()
        for area in sheet.merged:
            if area.left in self.cells.get(area.top, ()):
                self._mark_merged(area)

    def lines(self) -> Iterator[str]:
        yield "|".join(["Row", *map(self._column_label, self.columns)])
        yield "|".join("-" * (len(self.columns) + 1))
        for row, cells in self.cells.items():
            used = self.columns[: bisect_right(self.columns, max(cells))]
            yield "|".join([self._row_label(row), *(_escaped(cells.get(column, "")) for column in used)])

    def _column_label(self, column: int) -> str:
        words = [column_name(column)]
        if any(self.sheet.hidden_columns[column : column + 1]):
            words.append(notation.HIDDEN)
        if column in self.units:
            words.append(f"[numbers shown as {self.units[column]}]")
        return " ".join(words)

    def _row_label(self, row: int) -> str:
        if row in self.sheet.hidden_rows:
            return f"{row + 1} {notation.HIDDEN}"
        is_implied = self.is_terse and row - 1 in self.cells and (row + 1) % NUMBERED_EVERY
        return "" if is_implied else str(row + 1)

    def _mark_conditional(self) -> None:
        covered = set()
        for area in self.sheet.conditional:
            for row in self.rows[bisect_left(self.rows, area.top) : bisect_right(self.rows, area.bottom)]:
                covered |= {(row, column) for column in self.cells[row] if area.left <= column <= area.right}
        for row, column in covered:
            if any(map(str.isdigit, self.cells[row][column])):
                self.cells[row][column] += " [see conditional format]"

    def _mark_merged(self, area: Area) -> None:
        down = range(bisect_left(self.rows, area.top), bisect_right(self.rows, area.bottom))
        across = range(bisect_left(self.columns, area.left), bisect_right(self.columns, area.right))
        count = len(down) * len(across)
        if count > (1 if self.is_terse else MARKED_CELLS):
            self.cells[area.top][area.left] += f" [merged to {cell_name(area.bottom, area.right)}]"
            return
        for y, x in islice(product(down, across), 1, None):
            cells, column = self.cells[self.rows[y]], self.columns[x]
            mark = notation.MERGED_UP if column == area.left else notation.MERGED_LEFT
            beneath = self.sheet.rows[self.rows[y]].get(column)  # which a sum still counts
            cells[column] = f"{mark} {notation.HIDDEN} {beneath}" if beneath else mark


def _escaped(text: str) -> str:
    return text if text.isprintable() and "|" not in text else notation.cell(text)
