"""Cuts a page into the pieces that are read one after another: what is above columns, each column, the rest.

A gap that runs down a page may part columns of text or of a table. Programs write a column of text to its
end before they start the next, and a table row by row, so the order of the words tells much.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from extraction.arranging import direction, lines
from extraction.arranging.shapes import Area, Phrase, area_of
from extraction.arranging.tables import is_amount

MOST_CUTS = 8  # within each other
TRIED_GUTTERS = 8
TALLEST_ROW = 8  # in font sizes. What stands side by side for longer is no row of a table.


def pieces_of(phrases: list[Phrase], depth: int = 0) -> Iterator[list[Phrase]]:
    """The phrases must be in order from top to bottom."""
    found = _columns(phrases) if depth < MOST_CUTS else None
    if not found:
        if phrases:
            yield phrases
        return
    gutter, area = found
    above = [phrase for phrase in phrases if phrase.baseline < area.top]
    below = [phrase for phrase in phrases if phrase.baseline > area.bottom]
    between = [phrase for phrase in phrases if area.top <= phrase.baseline <= area.bottom]
    sides = list(_sides(between, gutter))
    if direction.is_right_to_left(between):
        sides.reverse()
    for piece in (above, *sides, below):
        yield from pieces_of(piece, depth + 1)


def _sides(phrases: list[Phrase], gutter: float) -> tuple[list[Phrase], list[Phrase]]:
    return [each for each in phrases if each.left < gutter], [each for each in phrases if each.left >= gutter]


def _columns(phrases: list[Phrase]) -> tuple[float, Area] | None:
    found = []
    for gutter in _gutters(phrases):
        for crosses, group in groupby(phrases, key=lambda phrase: phrase.left < gutter < phrase.right):
            if not crosses and len(run := list(group)) > 3:
                found += [(gutter, area) for area in _column_areas(run, gutter)]
    return max(found, key=lambda each: each[1].height, default=None)


def _gutters(phrases: list[Phrase]) -> list[float]:
    """Just before where several phrases start, and just after where several long ones end."""
    if not phrases:
        return []
    step, whole = phrases[len(phrases) // 2].size / 4, area_of([phrases])
    edges = Counter(int(phrase.left / step) - 1 for phrase in phrases)
    for phrase in filter(_is_long, phrases):
        edges[int(phrase.left / step) - 1] += 10  # so that a table's columns do not crowd it out
        edges[int(phrase.right / step) + 2] += 1
    inner = [(edge * step, count) for edge, count in edges.most_common() if count > 1]
    return [x for x, _ in inner if whole.left + 16 * step < x < whole.right - 16 * step][:TRIED_GUTTERS]


def _column_areas(run: list[Phrase], gutter: float) -> Iterator[Area]:
    stretches = _stretches(run, gutter)
    left, right = _sides(run, gutter)
    rows = min(len({round(phrase.baseline / phrase.size) for phrase in side}) for side in (left, right))
    if len(stretches) > rows and _flows(left) and _flows(right):
        yield area_of([run])  # its words come line by line across the page, as from OCR
    for first, second in pairwise(stretches):
        if len(first) > 2 and _are_columns(first, second):
            yield area_of([first, second])


def _are_columns(first: list[Phrase], second: list[Phrase]) -> bool:
    long = [sum(map(_is_long, side)) for side in (first, second)]
    if long[0] < 3 and min(len(first), len(second)) <= 5:
        return False
    one, other = area_of([first]), area_of([second])
    shared = (min(one.bottom, other.bottom) - max(one.top, other.top)) / first[0].size
    if shared < TALLEST_ROW and any(map(is_amount, first + second)):
        return False
    if shared < (0.5 if long[1] == len(second) else 1.5):
        return False
    is_prose = all(count >= min(5, len(side) / 4) for count, side in zip(long, (first, second), strict=True))
    if (long[0] >= 3 and is_prose) or (shared > TALLEST_ROW and (_flows(first) or _flows(second))):
        return True
    return _are_out_of_step(first, second)


def _are_out_of_step(first: list[Phrase], second: list[Phrase]) -> bool:
    """Then they make no rows."""
    unit, fewest = first[0].size / 2, min(len(first), len(second))
    heights = {round(phrase.baseline / unit) for phrase in first}
    return fewest > 5 and sum(round(phrase.baseline / unit) in heights for phrase in second) < 0.7 * fewest


def _flows(side: list[Phrase]) -> bool:
    """Most lines of running text are full, and start within a sentence."""
    if len(side) < 5 or sum(map(_is_long, side)) <= 0.7 * len(side):
        return is_justified(side)
    return sum(phrase.words[0].text[0].islower() for phrase in side) > len(side) / 2


def is_justified(phrases: list[Phrase]) -> bool:
    """In a narrow column, short lines fall apart at their wide spaces, but reach both of its edges."""
    words = [word.text for phrase in phrases for word in phrase.words]
    if len(words) < 10 or sum(word[0].islower() for word in words) < 0.65 * len(words):
        return False
    rows, area, slack = lines.lines_of(phrases), area_of([phrases]), phrases[0].size / 2
    full = [row for row in rows if row[0].left < area.left + slack and row[-1].right > area.right - slack]
    # In a table, the second cells start under each other.
    seconds = Counter(round(row[1].left / slack) for row in rows if len(row) > 1)
    is_table = max(seconds.values(), default=0) > 0.7 * len(rows) and len(words) < 3 * len(rows)
    return len(full) > max(3, 0.55 * len(rows)) and not is_table and not any(map(is_amount, phrases))


def _stretches(run: list[Phrase], gutter: float) -> list[list[Phrase]]:
    """The phrases in the order in which they were written, cut wherever that changes sides."""
    as_written = sorted(run, key=lambda phrase: phrase.words[0].order)
    return [list(group) for _, group in groupby(as_written, key=lambda phrase: phrase.left < gutter)]


def _is_long(phrase: Phrase) -> bool:
    return phrase.right - phrase.left > 9 * phrase.size
