"""RTF marks only where paragraphs, cells and rows end. This gathers them into HTML."""

import bisect
from dataclasses import dataclass, field

from extraction.readers.rtf.groups import Word

SAME_EDGE = 60  # in twips, about a millimetre


@dataclass
class Cell:
    html: str
    right: int
    merge: str = ""  # the control word that joins it to its neighbour
    columns: int = 1
    rows: int = 1


@dataclass
class RowShape:
    left: int = 0
    cells: list[tuple[int, str]] = field(default_factory=list)
    merge: str = ""  # of the cell that is being defined


@dataclass
class Level:
    """The text outside of tables, or the open table at one depth."""

    html: list[str] = field(default_factory=list)  # of the open cell
    cells: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[Cell]]] = field(default_factory=list)


class Story:
    """The body of a document, or a note, a header or a text box."""

    def __init__(self) -> None:
        self.spans: list[str] = []
        self.levels = [Level()]
        self.shape = RowShape()

    def end_paragraph(self, depth: int, tag: str = "div") -> None:
        level = self._level(depth)
        if self.spans:
            level.html.append(f"<{tag}>{''.join(self.spans)}</{tag}>")
        self.spans = []

    def add_paragraph(self, html: str) -> None:
        self._level(0).html.append(f"<div>{html}</div>")

    def end_cell(self, depth: int) -> None:
        self.end_paragraph(depth)
        level = self.levels[depth]
        level.cells.append("".join(level.html))
        level.html = []

    def define(self, word: Word) -> None:
        if word.name == "trowd":
            self.shape = RowShape()
        elif word.name == "trleft":
            self.shape.left = word.number or 0
        elif word.name == "cellx":
            self.shape.cells.append((word.number or 0, self.shape.merge))
            self.shape.merge = ""
        elif self.shape.merge != "clmrg":
            self.shape.merge = word.name

    def end_row(self, depth: int) -> None:
        level = self._level(depth)
        shapes = self.shape.cells
        # LibreOffice ends more cells than it defines after an inner table.
        while len(level.cells) > len(shapes) > 0 and not level.cells[-1]:
            level.cells.pop()
        cells = [Cell(html, *shape) for html, shape in zip(level.cells, shapes, strict=False)]
        cells += [Cell(html, -1) for html in level.cells[len(shapes) :]]
        level.rows.append((self.shape.left, cells))
        level.cells = []

    def html(self) -> str:
        self.end_paragraph(0)
        return "".join(self.levels[0].html)

    def _level(self, depth: int) -> Level:
        while len(self.levels) > depth + 1:
            inner = self.levels.pop()
            self.levels[-1].html += [_table(inner.rows), *inner.cells, *inner.html]
        while len(self.levels) <= depth:
            self.levels.append(Level())
        return self.levels[depth]


def _table(rows: list[tuple[int, list[Cell]]]) -> str:
    if len({len(cells) for _, cells in rows}) > 1:
        _span_columns(rows)
    above: dict[int, Cell] = {}
    merged = [_merge(cells, above) for _, cells in rows]
    lines = ("".join(f"<td colspan={c.columns} rowspan={c.rows}>{c.html}" for c in cells) for cells in merged)
    return f"<table>{''.join(f'<tr>{line}' for line in lines)}</table>"


def _span_columns(rows: list[tuple[int, list[Cell]]]) -> None:
    """A cell that is merged across is only written wider, so the columns come from all rows' edges."""
    edges: list[int] = []
    for edge in sorted({cell.right for _, cells in rows for cell in cells if cell.right > 0}):
        if not edges or edge - edges[-1] > SAME_EDGE:
            edges.append(edge)
    for left, cells in rows:
        if bisect.bisect(edges, left):
            cells.insert(0, Cell("", left))
        column = 0
        for cell in cells:
            cell.columns = max(bisect.bisect(edges, cell.right) - column, 1)
            column += cell.columns


def _merge(cells: list[Cell], above: dict[int, Cell]) -> list[Cell]:
    """The row without the cells that only continue another. `above` has the last cell of each column."""
    kept: list[Cell] = []
    column = 0
    for cell in _merge_across(cells):
        if cell.merge == "clvmrg" and column in above:
            above[column].rows += 1
            above[column].html += cell.html
        else:
            kept.append(cell)
            above[column] = cell
        column += cell.columns
    return kept


def _merge_across(cells: list[Cell]) -> list[Cell]:
    kept: list[Cell] = []
    for cell in cells:
        if cell.merge == "clmrg" and kept:
            kept[-1].columns += cell.columns
            kept[-1].html += cell.html
        else:
            kept.append(cell)
    return kept
