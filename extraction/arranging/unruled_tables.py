"""Finds the lines that make a table in which only the gaps show the columns."""

from collections.abc import Iterator
from itertools import pairwise

from extraction import notation
from extraction.arranging import spanning_titles, table_columns
from extraction.arranging.lines import is_clause, step
from extraction.arranging.shapes import Line, area_of, overlap
from extraction.arranging.tables import Cell, Table, has_amount, phrases_in

# From one line to the next, in font sizes
INTERLEAVED = 0.8  # as when a cell of one line is centred beside a cell of two
WRAPPED = 1.5
APART = 1.9
WIDEST_STEP = 3.6

MOST_COLUMNS = 60
MOST_LINES_IN_CELL = 8
HEADER_LINES = 6  # the most that a page's header puts before the rest of a table


def split(lines: list[Line], before: Table | None) -> Iterator[Table | list[Line]]:
    """The tables, and the lines between them. `before` is a table that the first may be the rest of."""
    start = done = 0
    while start < len(lines):
        if len(lines[start]) < 2 or is_clause(lines[start]):
            start += 1
            continue
        end = _end(lines, start)
        if start > done and step(lines[start - 1], lines[start]) < INTERLEAVED:
            start -= 1
        if start > done and (table := _under_spanning_titles(lines[start - 1 : end])):
            start -= 1
        else:
            table = _under_spanning_titles(lines[start:end])
        if table := table or _table(lines[start:end], before if start <= HEADER_LINES else None):
            yield lines[done:start]
            yield table
            done, before = end, None
        start = end
    yield lines[done:]


def _end(lines: list[Line], start: int) -> int:
    """A line of one phrase stays in the table while it keeps to a column, and more rows follow."""
    end, fullest, widest = start + 1, lines[start], 0.0
    for index in range(start + 1, len(lines)):
        line, down = lines[index], step(lines[index - 1], lines[index])
        if down > max(WIDEST_STEP, 1.3 * widest) or index - end > MOST_LINES_IN_CELL:
            break
        if len(line) > 1:
            if down > max(APART, 1.2 * widest) and _starts_another(line, fullest):
                break
            end, fullest, widest = index + 1, max(line, fullest, key=len), max(widest, down)
        elif _spans(line, fullest) or line[0].size > 1.15 * max(phrase.size for phrase in fullest):
            break
        elif end == index and (down < INTERLEAVED or (down < WRAPPED and line[0].left > fullest[0].right)):
            end = index + 1
    return end


def _spans(line: Line, other: Line) -> bool:
    return any(sum(overlap(phrase, each) > 0 for each in other) > 1 for phrase in line)


def _starts_another(line: Line, fullest: Line) -> bool:
    has_more_titles = len(line) > len(fullest) + 1 and not has_amount([line])
    return has_more_titles or _spans(fullest, line) or (_spans(line, fullest) and not has_amount([line]))


def _under_spanning_titles(lines: list[Line]) -> Table | None:
    """Such titles are kept out of the search for columns, since they may stand between two."""
    top, *rest = lines
    if len(rest) < 2 or not 1 < len(top) < max(map(len, rest[:2])) or has_amount([top]):
        return None
    table = _table(rest, None) if step(top, rest[0]) < WIDEST_STEP else None
    if table and (row := spanning_titles.row_over(table, top)):
        return Table([row, *table.rows], table.columns, area_of(lines))
    return None


def _table(lines: list[Line], before: Table | None) -> Table | None:
    if max(map(len, lines)) > MOST_COLUMNS:
        return None
    lines = [table_columns.with_numbers_apart(line) for line in lines]
    if before and not table_columns.fit(lines, before.columns):
        before = None
    if not before and sum(len(line) > 1 for line in lines) < 2:
        return None
    if not before and len(lines[0]) > 2 and all(len(line) < 2 or is_clause(line) for line in lines[1:]):
        return None
    columns = before.columns if before else table_columns.columns_of(lines)
    rows = [table_columns.row_of(line, columns) for line in lines]
    if len(columns) < 2 or _is_ragged(rows):
        return None
    table = Table(_with_wrapped_cells(rows, lines), columns, area_of(lines))
    if before:
        table.go_on_from(before)
    return table


def _is_ragged(rows: list[list[Cell]]) -> bool:
    """Equations and loosely set text have gaps too, but not under each other."""
    merged = sum(notation.MERGED_LEFT in row for row in rows)
    equations = sum(any("=" in phrase.text for cell in row for phrase in phrases_in(cell)) for row in rows)
    return merged > len(rows) / 2 or (merged > 0 and equations > len(rows) / 3)


def _with_wrapped_cells(rows: list[list[Cell]], lines: list[Line]) -> list[list[Cell]]:
    """A line with no amount and no label of its own joins a neighbour that is closer than rows are."""
    steps = [step(*pair) for pair in pairwise(lines)]
    closest = min(WRAPPED, max(steps, default=0) - 0.1)
    kept, was_part = rows[:1], False
    for down, row in zip(steps, rows[1:], strict=True):
        goes_on = all(phrases_in(cell)[0].text[0].islower() for cell in row if phrases_in(cell))
        above, is_part = kept[-1], ((goes_on and has_amount(kept[-1])) or not row[0]) and not has_amount(row)
        is_merged = notation.MERGED_LEFT in above + row
        if not is_merged and (down < INTERLEAVED or (down < closest and (is_part or was_part))):
            kept[-1] = [phrases_in(one) + phrases_in(other) for one, other in zip(above, row, strict=True)]
            was_part = was_part and is_part
        else:
            kept.append(row)
            was_part = is_part and not row[0] and sum(map(bool, row)) == 1
    return kept
