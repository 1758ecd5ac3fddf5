"""Writes each sheet as a table under its column letters and beside its row numbers.

Empty rows and columns are left out, which the numbers and letters show. Nothing is padded, since a sheet
has many cells and a model's user pays for each character.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from extraction import limits, notation, refusals
from extraction.content import Block, Content, collect
from extraction.readers.sheets.references import Area, cell_name, column_name
from extraction.readers.sheets.workbook import Sheet, Workbook

MARKED_CELLS = 50  # a merged cell that covers more states its extent instead
NUMBERED_EVERY = 100  # rows, in a terse table


def content(book: Workbook, media_type: str) -> Content:
    try:
        blocks = collect(_blocks(book, terse=False))
    except refusals.FileRefused:  # our own marks must not be why a workbook is too long
        blocks = collect(_blocks(book, terse=True))
    return Content(media_type, blocks, book.flow.left_out)


def _blocks(book: Workbook, terse: bool) -> Iterator[Block]:
    for sheet in book.sheets:
        if any(sheet.rows.values()):
            yield Block(_table(sheet, terse), sheet.place)
        yield from sheet.floating


def _table(sheet: Sheet, terse: bool) -> str:
    lines, length = [], 0
    for line in _lines(sheet, terse):
        lines.append(line)
        if (length := length + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
    return "\n".join(lines)


def _lines(sheet: Sheet, terse: bool) -> Iterator[str]:
    rows = {row: dict(cells) for row, cells in sorted(sheet.rows.items()) if cells}
    columns = sorted(set().union(*rows.values()))
    numbers = list(rows)
    for area in sheet.merged:
        _mark_merged(rows, area, numbers, columns, terse)
    letters = (
        _marked(column_name(column), any(sheet.hidden_columns[column : column + 1])) for column in columns
    )
    yield "|".join(["Row", *letters])
    yield "|".join("-" * (len(columns) + 1))
    for row, cells in rows.items():
        is_hidden = row in sheet.hidden_rows
        is_numbered = not terse or is_hidden or row - 1 not in rows or (row + 1) % NUMBERED_EVERY == 0
        used = columns[: bisect_right(columns, max(cells))]
        texts = (notation.cell(cells[column]) if column in cells else "" for column in used)
        yield "|".join([_marked(str(row + 1), is_hidden) if is_numbered else "", *texts])


def _marked(label: str, is_hidden: bool) -> str:
    return f"{label} {notation.HIDDEN}" if is_hidden else label


def _mark_merged(
    cells: dict[int, dict[int, str]], area: Area, rows: list[int], columns: list[int], terse: bool
) -> None:
    if area.left not in cells.get(area.top, ()):
        return
    down = range(bisect_left(rows, area.top), bisect_right(rows, area.bottom))
    across = range(bisect_left(columns, area.left), bisect_right(columns, area.right))
    covered = (
        []
        if len(down) * len(across) > MARKED_CELLS
        else [(rows[y], columns[x]) for y in down for x in across]
    )
    if len(covered) == 1:
        return
    if terse or not covered:
        cells[area.top][area.left] += f" [merged to {cell_name(area.bottom, area.right)}]"
        return
    for row, column in covered[1:]:
        mark = notation.MERGED_UP if column == area.left else notation.MERGED_LEFT
        beneath = cells[row].get(column)  # which a sum still counts
        cells[row][column] = f"{mark} {notation.HIDDEN} {beneath}" if beneath else mark
