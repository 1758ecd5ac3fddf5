"""The order in which people read a slide. Its file has the shapes in the order in which they were drawn.

Boxes are cut into rows, and each row into cells. Rows whose cells line up become a table, which keeps a
figure with its label whether that stands above it or beside it.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from extraction import limits, notation
from extraction.content import Block
from extraction.readers.common import runs
from extraction.readers.common.flow import Flow

ACROSS, DOWN = 0, 1
OVERLAP = 0.4  # of the smaller box. Boxes are larger than their text, so neighbours often overlap a little.
INDENT = re.compile(r"^(?:  )+", re.MULTILINE)


class Span(NamedTuple):
    start: float
    size: float

    @property
    def end(self) -> float:
        return self.start + self.size


Box = tuple[Span, Span]  # across and down


class Shape(NamedTuple):
    box: Box
    blocks: list[Block]


def in_reading_order(shapes: Iterable[tuple[Box | None, Iterable[Block]]], flow: Flow) -> Iterator[Block]:
    """The title comes first, and what has no box comes last."""
    placed, unplaced = [], []
    for box, unread in shapes:
        blocks = list(flow.placed(unread))
        if any(block.level for block in blocks):
            yield from blocks
        elif box and blocks:
            placed.append(Shape(box, blocks))
        else:
            unplaced += blocks
    yield from _arranged(placed, flow)
    yield from unplaced


def _arranged(shapes: list[Shape], flow: Flow) -> list[Block]:
    if not 1 < len(shapes) <= limits.SLIDE_BOXES:
        return [block for shape in shapes for block in shape.blocks]
    parts = _sections(shapes)
    if len(parts) == 1:
        rows, columns = _cut(shapes, DOWN), _cut(shapes, ACROSS)
        if len(rows) > 1:
            return _grid(rows, columns, flow)
        parts = _around_tallest(columns) if len(columns) > 1 else _largest_first(shapes)
    return [block for part in parts for block in _arranged(part, flow)]


def _around_tallest(columns: list[list[Shape]]) -> list[list[Shape]]:
    """A sidebar or a picture hides the rows of the grid beside it."""
    heights = [max(shape.box[DOWN].size for shape in column) for column in columns]
    at = heights.index(max(heights))
    return [list(chain(*columns[:at])), columns[at], list(chain(*columns[at + 1 :]))]


def _largest_first(shapes: list[Shape]) -> list[list[Shape]]:
    """It is the card or the picture on which the others lie."""
    largest = max(shapes, key=lambda shape: shape.box[ACROSS].size * shape.box[DOWN].size)
    return [[largest], [shape for shape in shapes if shape is not largest]]


def _cut(shapes: list[Shape], axis: int) -> list[list[Shape]]:
    """Into rows or columns."""
    parts: list[list[Shape]] = []
    furthest = Span(0, 0)
    for shape in sorted(shapes, key=lambda shape: shape.box[axis].start):
        span = shape.box[axis]
        if not parts or furthest.end - span.start <= OVERLAP * min(span.size, furthest.size):
            parts.append([])
        if not parts[-1] or span.end > furthest.end:
            furthest = span
        parts[-1].append(shape)
    return parts


def _sections(shapes: list[Shape]) -> list[list[Shape]]:
    """From top to bottom. Each is one row, or rows that line up."""
    sections: list[list[Shape]] = []
    for row in _cut(shapes, DOWN):
        if sections and _lines_up(sections[-1], row):
            sections[-1] += row
        else:
            sections.append(row)
    return sections


def _lines_up(above: list[Shape], row: list[Shape]) -> bool:
    columns, cells = len(_cut(above, ACROSS)), len(_cut(row, ACROSS))
    if columns == 1 or len(_cut(above + row, ACROSS)) != max(columns, cells):
        return False
    first = row[0].box[DOWN]
    gap = first.start - max(shape.box[DOWN].end for shape in above)
    return cells > 1 or gap < 2 * first.size  # a lone box further down is a footnote


def _grid(rows: list[list[Shape]], columns: list[list[Shape]], flow: Flow) -> list[Block]:
    has_table = [any(map(_is_table, row)) for row in rows]
    if any(has_table):  # which fits no cell. A row without one holds the captions.
        return [block for part in (rows if all(has_table) else columns) for block in _arranged(part, flow)]
    members = [set(map(id, column)) for column in columns]
    cells = [[_arranged([each for each in row if id(each) in ids], flow) for ids in members] for row in rows]
    scans = [block for row in cells for cell in row for block in cell if block.draw]
    return [*flow.table([[_cell(cell) for cell in row] for row in cells]), *scans]


def _is_table(shape: Shape) -> bool:
    return any(notation.TABLE_RULE.search(block.markdown) for block in shape.blocks)


def _cell(blocks: list[Block]) -> str:
    """A cell has no indents, so an inner list's items get a dash for each level."""
    text = runs.joined(block for block in blocks if not block.draw)
    return INDENT.sub(lambda indent: indent[0].replace("  ", "- "), text)
