"""Puts each cell in its column. RTF gives only the edges of the cells in each row."""

import bisect
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction import notation
from extraction.readers.common.flow import Flow
from extraction.readers.rtf.groups import Word

SAME_EDGE = 60  # in twips, about a millimetre
MERGES = {"clmrg": notation.MERGED_LEFT, "clvmrg": notation.MERGED_UP}


class Cell(NamedTuple):
    text: str
    row_left: int = 0
    right: int = -1


@dataclass
class RowShape:
    left: int = 0
    cells: list[tuple[int, str]] = field(default_factory=list)  # the right edge, and the mark of a merged one
    merge: str = ""  # of the cell that is being defined

    def define(self, word: Word) -> None:
        if word.name == "trleft":
            self.left = word.number or 0
        elif word.name == "cellx":
            self.cells.append((word.number or 0, self.merge))
            self.merge = ""
        elif self.merge != notation.MERGED_LEFT:
            self.merge = MERGES[word.name]

    def row(self, texts: list[str]) -> list[Cell]:
        # LibreOffice ends more cells than it defines after an inner table.
        while len(texts) > len(self.cells) > 0 and not texts[-1]:
            texts.pop()
        shaped = zip(texts, self.cells, strict=False)
        cells = [Cell(f"{merge} {text}".strip(), self.left, right) for text, (right, merge) in shaped]
        return cells + [Cell(text) for text in texts[len(cells) :]]


def grid(rows: list[list[Cell]], flow: Flow) -> list[list[str]]:
    """A cell that is merged across is often only written wider, so the columns come from all rows' edges."""
    if len({len(cells) for cells in rows}) == 1:
        return [[cell.text for cell in cells] for cells in rows]
    edges: list[int] = []
    for edge in sorted({cell.right for cells in rows for cell in cells if cell.right > 0}):
        if not edges or edge - edges[-1] > SAME_EDGE:
            edges.append(edge)
    return [_spread(cells, edges, flow) for cells in rows if cells]


def _spread(cells: list[Cell], edges: list[int], flow: Flow) -> list[str]:
    texts = [""] * bisect.bisect(edges, cells[0].row_left)
    for cell in cells:
        texts.append(cell.text)
        texts += [cell.text and notation.MERGED_LEFT] * (bisect.bisect(edges, cell.right) - len(texts))
    flow.expect(len(texts))
    return texts
