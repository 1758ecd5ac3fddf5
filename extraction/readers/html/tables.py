"""Puts each cell of a table in its column."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction import limits, notation, refusals
from extraction.content import Block, Origin
from extraction.readers.common.flow import EMPTY_CELLS, Flow

MOST_COLUMNS = 1000  # that one cell can span, as in a browser


class Cell(NamedTuple):
    blocks: list[Block]
    columns: int
    rows: int
    is_merged: bool  # Excel also spans the empty cells that a long text runs over


def table(rows: Sequence[Sequence[Cell]], flow: Flow) -> list[Block]:
    grid = _grid(rows)
    blocks = [block for row in rows for cell in row for block in cell.blocks]
    if _is_layout(grid, blocks):
        return blocks
    return [*flow.table(grid), *(block for block in blocks if block.origin == Origin.SCAN)]


def _is_layout(grid: list[list[str]], blocks: list[Block]) -> bool:
    """E-mails and old pages wrap everything in tables, whose columns mean nothing."""
    filled = [(y, x) for y, row in enumerate(grid) for x, text in enumerate(row) if text not in EMPTY_CELLS]
    if len({x for _, x in filled}) <= 1:
        return True
    is_one_row = len({y for y, _ in filled}) == 1
    return is_one_row and any(block.level or notation.TABLE_RULE.search(block.markdown) for block in blocks)


def _grid(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    taken: list[dict[int, str]] = [{} for _ in rows]
    size = 0
    for y, row in enumerate(rows):
        free = (x for x in itertools.count() if x not in taken[y])
        for cell, x in zip(row, free, strict=False):
            for down, across, text in _covered(cell):
                taken[y + down][x + across] = text
                if (size := size + 1) > limits.TEXT_CHARACTERS:
                    raise refusals.too_much_text()
    grid = [[row.get(x, "") for x in range(max(row, default=-1) + 1)] for row in taken]
    while grid and not any(grid[-1]):
        grid.pop()
    return grid


def _covered(cell: Cell) -> Iterator[tuple[int, int, str]]:
    text = "\n".join(block.markdown for block in cell.blocks if block.origin != Origin.SCAN)
    yield 0, 0, text
    for down in range(max(cell.rows, 1)):
        for across in range(0 if down else 1, min(max(cell.columns, 1), MOST_COLUMNS)):
            mark = notation.MERGED_UP if down else notation.MERGED_LEFT
            yield down, across, mark if text and cell.is_merged else ""
