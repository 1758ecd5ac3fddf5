"""Finds tables in which only the gaps show the columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from extraction import notation
from extraction.arranging import tables
from extraction.arranging.lines import joined
from extraction.arranging.shapes import Area, Line, Phrase, area_of, around, overlap
from extraction.arranging.tables import Cell, Table, is_amount

WIDEST_STEP = 3.6  # between two rows, in font sizes
MOST_COLUMNS = 60


def split(lines: list[Line], before: Table | None) -> Iterator[Table | list[Line]]:
    """The tables, and the lines between them. `before` is a table that the first may be the rest of."""
    start = done = 0
    while start < len(lines):
        end = _end(lines, start) if len(lines[start]) > 1 else start + 1
        while start > done and len(lines[end - 1]) > 0 and end - start > 1 and _step(lines, start) < 0.8:
            start -= 1  # the top line of a cell that is centred on its row
        if (len(lines[start]) > 1 or end - start > 1) and (table := _table(lines[start:end], before)):
            yield lines[done:start]
            yield table
            done, before = end, None
        start = end
    yield lines[done:]


def _step(lines: list[Line], index: int) -> float:
    return (lines[index][0].baseline - lines[index - 1][0].baseline) / lines[index][0].size


def _end(lines: list[Line], start: int) -> int:
    """A line of one phrase stays in the table while it keeps to a column, and more rows follow."""
    end, fullest = start + 1, lines[start]
    widest = WIDEST_STEP
    for index in range(start + 1, len(lines)):
        line, step = lines[index], _step(lines, index)
        crossed = sum(overlap(line[0], phrase) > 0 for phrase in fullest)
        if step > widest or index - end > 8:
            break
        if len(line) > 1:
            if not _agree(line, fullest, strictly=step > 1.9):
                break
            end, fullest = index + 1, max(line, fullest, key=len)
            widest = max(widest, 1.3 * step)
        elif crossed > 1 or line[0].size > 1.15 * max(phrase.size for phrase in fullest):
            break
        elif end == index and (step < 0.8 or (step < 1.5 and line[0].left > fullest[0].right)):
            end = index + 1
    return end


def _agree(line: Line, other: Line, strictly: bool) -> bool:
    """After a wide step, a line with other columns starts another table."""
    spanning = any(
        sum(overlap(a, b) > 0 for b in two) > 1 for one, two in ((line, other), (other, line)) for a in one
    )
    if not strictly:
        return not spanning or min(len(line), len(other)) > 1
    return not spanning and abs(len(line) - len(other)) < max(len(line), len(other)) / 2 + 1


def _table(lines: list[Line], before: Table | None) -> Table | None:
    if max(map(len, lines)) > MOST_COLUMNS:
        return None
    goes_on = before is not None and _fits(lines, before.columns)
    columns = before.columns if before and goes_on else _columns(lines)
    rows = [_row(line, columns) for line in lines]
    if len(columns) < 2 or (not goes_on and sum(len(line) > 1 for line in lines) < 2 and len(lines) < 3):
        return None
    merged = sum(notation.MERGED_LEFT in row for row in rows)
    if merged > len(rows) / 2:
        return None
    table = Table(_with_wrapped_cells(rows, lines), columns, area_of(lines))
    if before and goes_on:
        table.go_on_from(before)
    return table


def _fits(lines: list[Line], columns: Sequence[Area]) -> bool:
    hits = [
        [[at for at, column in enumerate(columns) if overlap(each, column) > 0] for each in line]
        for line in lines
    ]
    apart = all(len({tuple(hit) for hit in line}) == len(line) for line in hits)
    used = {at for line in hits for hit in line for at in hit}
    return apart and len(used) > len(columns) / 2 and all(len(hit) == 1 for line in hits for hit in line)


def _columns(lines: list[Line]) -> list[Area]:
    """The fullest lines set the columns. What reaches over two of them is a merged cell."""
    columns: list[Area] = []
    for line in sorted(lines, key=len, reverse=True):
        for phrase in line:
            hit = [at for at, column in enumerate(columns) if overlap(phrase, column) > 0]
            if not hit:
                columns.append(phrase.area)
            elif len(hit) == 1:
                column = columns[hit[0]]
                if phrase.left < column.left or phrase.right > column.right:
                    columns[hit[0]] = around([column, phrase.area])
    return _with_titles_over_values(sorted(columns), lines)


def _with_titles_over_values(columns: list[Area], lines: list[Line]) -> list[Area]:
    """A title on the left of its column may not reach the amounts, which are on the right."""
    titles = next(line for line in lines if len(line) > 1)
    body = [phrase for line in lines if line is not titles for phrase in line]
    titled = [any(overlap(title, column) > 0 for title in titles) for column in columns]
    filled = [any(overlap(phrase, column) > 0 for phrase in body) for column in columns]
    kept = columns[:1]
    for at in range(1, len(columns)):
        lacks_values, lacks_title = titled[at - 1] and not filled[at - 1], not titled[at]
        under_next = (
            at > 1 and not titled[at - 1] and titled[at] and not filled[at] and kept[-1] is columns[at - 1]
        )
        if (lacks_values and lacks_title) or (under_next and titled[at + 1 : at + 2] != [False]):
            kept[-1] = around([kept[-1], columns[at]])
        else:
            kept.append(columns[at])
    return kept


def _row(line: Line, columns: Sequence[Area]) -> list[Cell]:
    cells: list[list[Phrase]] = [[] for _ in columns]
    spanned: set[int] = set()
    for phrase in (part for whole in line for part in _parted(whole, columns)):
        hit = [at for at, column in enumerate(columns) if overlap(phrase, column) > 0]
        cells[
            hit[0] if hit else max(range(len(columns)), key=lambda at: overlap(phrase, columns[at]))
        ].append(phrase)
        spanned.update(hit[1:])
    return [notation.MERGED_LEFT if at in spanned and not cell else cell for at, cell in enumerate(cells)]


def _parted(phrase: Phrase, columns: Sequence[Area]) -> list[Phrase]:
    """Cells that nearly touch look like one phrase. They part at a wide space between two columns."""
    for one, other in pairwise(columns):
        if phrase.left < one.right and other.left < phrase.right:
            for at, (before, word) in enumerate(pairwise(phrase.words), 1):
                between = before.right < other.left + 0.1 * word.size and word.left > one.right
                halves = (
                    [
                        joined([tables.alone(each) for each in half])
                        for half in (phrase.words[:at], phrase.words[at:])
                    ]
                    if between
                    else []
                )
                gap = (word.left - before.right) / word.size
                if halves and gap > 0.15 and (gap > 0.4 or is_amount(tables.alone(word))):
                    return [halves[0], *_parted(halves[1], columns)]
    return [phrase]


def _with_wrapped_cells(rows: list[list[Cell]], lines: list[Line]) -> list[list[Cell]]:
    """A line goes with the row above if it is closer to it than rows are, and no amount would move."""
    steps = [_step(lines, index) for index in range(1, len(lines))]
    full = [step for step, row in zip(steps, rows[1:], strict=True) if row[0] and tables.has_amount(row)]
    loose = max(full or steps, default=0)
    kept = rows[:1]
    for step, row in zip(steps, rows[1:], strict=True):
        above = kept[-1]
        both = [bool(one and other) for one, other in zip(above, row, strict=True)]
        is_part = not both[0] and not (tables.has_amount(row) and tables.has_amount(above))
        plain = not any(isinstance(cell, str) for cell in above + row)
        if plain and (
            step < 0.8 or (is_part and step < min(1.5, loose - 0.1) and not tables.has_amount(row))
        ):
            kept[-1] = [[*one, *other] for one, other in zip(above, row, strict=True)]
        else:
            kept.append(row)
    return kept
