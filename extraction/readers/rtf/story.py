"""RTF marks only where paragraphs, cells and rows end. This gathers them into blocks."""

from dataclasses import dataclass, field

from extraction.content import Block
from extraction.readers.common import numerals, runs
from extraction.readers.common.flow import Flow
from extraction.readers.common.runs import Piece
from extraction.readers.rtf import tables
from extraction.readers.rtf.tables import Cell, RowShape


@dataclass
class Level:
    """The text outside of tables, or the open table at one depth."""

    blocks: list[Block] = field(default_factory=list)  # of the open cell
    cells: list[str] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)  # and scans, which follow the table


class Story:
    """The body of a document, or a note, a header or a text box."""

    def __init__(self, flow: Flow, is_body: bool = False) -> None:
        self.pieces: list[Piece] = []
        self.label = ""
        self.shape = RowShape()
        self._flow = flow
        self._is_body = is_body
        self._levels = [Level()]

    def end_paragraph(self, depth: int, list_level: int = 0, heading_level: int = 0) -> None:
        level = self._level(depth)
        level.blocks += runs.paragraph(self.pieces, numerals.label(self.label, list_level), heading_level)
        self.pieces, self.label = [], ""
        if self._is_body:
            (self._levels[1].notes if depth else level.blocks).extend(self._flow.take_deferred())

    def end_cell(self, depth: int) -> None:
        self.end_paragraph(depth)
        level = self._levels[depth]
        level.cells.append(runs.joined(level.blocks))
        level.blocks = []

    def end_row(self, depth: int) -> None:
        level = self._level(depth)
        level.rows.append(self.shape.row(level.cells))
        level.cells = []

    def blocks(self) -> list[Block]:
        self.end_paragraph(0)
        return self._levels[0].blocks

    def _level(self, depth: int) -> Level:
        while len(self._levels) > depth + 1:
            self._end_table()
        while len(self._levels) <= depth:
            self._levels.append(Level())
        return self._levels[depth]

    def _end_table(self) -> None:
        table = self._levels.pop()
        if table.cells:  # LibreOffice does not end a row whose last cell ends in an inner table
            table.rows.append(self.shape.row([*table.cells, runs.joined(table.blocks)]))
            table.blocks = []
        grid = tables.grid(table.rows, self._flow)
        self._levels[-1].blocks += [*self._flow.table(grid), *table.blocks, *table.notes]
