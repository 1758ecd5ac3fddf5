"""Finds which columns a title spans where no lines show it, as a year does over its two halves."""

from collections.abc import Iterator
from itertools import pairwise

from extraction import notation
from extraction.arranging.shapes import Area, Line, around, overlap
from extraction.arranging.tables import Cell, Table, has_amount, phrases_in


def row_over(table: Table, line: Line) -> list[Cell] | None:
    """The line as a row of merged cells, if that is what it is."""
    names = [" ".join(phrase.text for phrase in phrases_in(cell)) for cell in table.rows[0]]
    row: list[Cell] = [[] for _ in names]
    titles = []
    for phrase in line:
        at = max(range(len(names)), key=lambda at: overlap(phrase, table.columns[at]))
        if not names[at] or phrase.left < table.columns[0].right:
            row[at] = [*phrases_in(row[at]), phrase]
        else:
            titles.append(phrase)
    spanned = _spanned(table, names, len(titles)) if len(titles) > 1 else []
    if not spanned or spanned[-1] - spanned[0] >= len(spanned) or any(row[at] for at in spanned):
        return None
    columns = [table.columns[at] for at in spanned]
    fitting = [cuts for cuts in _cuts(titles, columns) if _fits(cuts, titles, columns)]
    if not fitting:
        return None
    cuts = min(fitting, key=lambda cuts: _misalignment(cuts, titles, columns))
    for title, (start, end) in zip(titles, pairwise(cuts), strict=True):
        for at in spanned[start:end]:
            row[at] = [title] if at == spanned[start] else notation.MERGED_LEFT
    return row


def _spanned(table: Table, names: list[str], count: int) -> list[int]:
    """The columns whose names come again under each title, or else the columns of amounts."""
    named = [at for at, name in enumerate(names) if at and name]
    repeated = [at for at in named if names.count(names[at]) >= count]
    if len(repeated) >= 2 * count:
        return repeated
    if has_amount(table.rows[0]) or any(names[at][0].islower() for at in named):  # a wrapped title
        return []
    return [at for at in named if any(has_amount([row[at]]) for row in table.rows)]


def _cuts(titles: Line, columns: list[Area]) -> Iterator[list[int]]:
    """Where the spans part if the titles are on their left, on their right, centred, or equally wide."""
    places = range(len(columns))
    yield [*(min(places, key=lambda at: abs(columns[at].left - each.left)) for each in titles), len(columns)]
    yield [0, *(1 + min(places, key=lambda at: abs(columns[at].right - each.right)) for each in titles)]
    cuts = [0]
    for title in titles:
        left = columns[min(cuts[-1], len(columns) - 1)].left
        mirrored = title.right + title.left - left
        cuts.append(1 + min(places, key=lambda at: abs(columns[at].right - mirrored)))
    yield cuts
    if len(columns) % len(titles) == 0:
        yield list(range(0, len(columns) + 1, len(columns) // len(titles)))


def _fits(cuts: list[int], titles: Line, columns: list[Area]) -> bool:
    return (cuts[0], cuts[-1]) == (0, len(columns)) and all(
        end - start > 1 and overlap(title, around(columns[start:end])) > -3 * title.size
        for title, (start, end) in zip(titles, pairwise(cuts), strict=True)
    )


def _misalignment(cuts: list[int], titles: Line, columns: list[Area]) -> float:
    spans = [around(columns[start:end]) for start, end in pairwise(cuts)]
    offsets = [
        (title.left - span.left, title.right - span.right) for title, span in zip(titles, spans, strict=True)
    ]
    return sum(min(abs(left), abs(right), abs(left + right) / 2) for left, right in offsets)
