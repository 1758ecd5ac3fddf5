"""Finds the columns of a table without rules, and puts each phrase in its own."""

import re
from collections.abc import Sequence
from itertools import pairwise

from extraction import notation
from extraction.arranging.lines import phrase_of
from extraction.arranging.shapes import Area, Line, Phrase, around, overlap
from extraction.arranging.tables import AMOUNT, Cell, is_amount

WIDE_SPACE = 0.45  # in font sizes


def with_numbers_apart(line: Line) -> Line:
    """In a typewriter's font, a single space may be all that parts two columns of numbers."""
    parted = []
    for phrase in line:
        cuts = [
            at
            for at, (before, word) in enumerate(pairwise(phrase.words), 1)
            if word.left - before.right > WIDE_SPACE * word.size and not re.match(r"\d{3}\b", word.text)
        ]
        if cuts and re.fullmatch(r"[-−\d.,% ]+", phrase.text):
            parted += [phrase_of(phrase.words[start:end]) for start, end in pairwise([0, *cuts, None])]
        else:
            parted.append(phrase)
    return parted


def _hit(phrase: Phrase, columns: Sequence[Area]) -> list[int]:
    return [
        at for at, column in enumerate(columns) if column.left < phrase.right and phrase.left < column.right
    ]


def fit(lines: list[Line], columns: Sequence[Area]) -> bool:
    """Whether each phrase has one of the columns to itself, and most of them are used."""
    hits = [[tuple(_hit(phrase, columns)) for phrase in line] for line in lines]
    used = {hit for line in hits for hit in line}
    are_apart = all(len(set(line)) == len(line) for line in hits)
    return are_apart and len(used) > len(columns) / 2 and all(len(hit) == 1 for hit in used)


def columns_of(lines: list[Line]) -> list[Area]:
    """The fullest lines set the columns. What reaches over two of them is a merged cell."""
    columns: list[Area] = []
    titles = [title.area for title in lines[0]]
    lines = [[part for whole in line for part in _amount_apart(whole, titles)] for line in lines]
    for phrase in (phrase for line in sorted(lines, key=len, reverse=True) for phrase in line):
        hit = _hit(phrase, columns)
        if not hit:
            columns.append(phrase.area)
        elif len(hit) == 1:
            columns[hit[0]] = around([columns[hit[0]], phrase.area])
    return _with_titles_over_values(sorted(columns), lines)


def _amount_apart(phrase: Phrase, titles: list[Area]) -> list[Phrase]:
    """In a tight table, an amount may nearly touch its label in every row."""
    if len(phrase.words) < 2 or not phrase.words[-1].text[-1].isdigit():
        return [phrase]
    parts = _parted(phrase, titles)
    return parts if is_amount(parts[-1]) else [phrase]


def _with_titles_over_values(columns: list[Area], lines: list[Line]) -> list[Area]:
    """A title on the left of its column, or in the middle, may not reach the values."""
    titles = next(line for line in lines if len(line) > 1)
    titled = {at for title in titles for at in _hit(title, columns)}
    filled = {at for line in lines if line is not titles for phrase in line for at in _hit(phrase, columns)}
    lone_titles = titled - filled
    kept: list[Area | None] = list(columns)
    for at in sorted(filled - titled):
        if near := [other for other in (at - 1, at + 1) if other in lone_titles and at > 0]:
            lone_titles.remove(near[0])
            kept[at], kept[near[0]] = around([columns[at], columns[near[0]]]), None
    return [column for column in kept if column]


def row_of(line: Line, columns: Sequence[Area]) -> list[Cell]:
    cells: list[list[Phrase]] = [[] for _ in columns]
    spanned: set[int] = set()
    for phrase in (part for whole in line for part in _parted(whole, columns)):
        hit = _hit(phrase, columns) or [max(range(len(columns)), key=lambda at: overlap(phrase, columns[at]))]
        cells[hit[0]].append(phrase)
        spanned.update(hit[1:])
    return [notation.MERGED_LEFT if at in spanned and not cell else cell for at, cell in enumerate(cells)]


def _parted(phrase: Phrase, columns: Sequence[Area]) -> list[Phrase]:
    """Cells that nearly touch look like one phrase. They part at a wide space, or before an amount."""
    for one, other in pairwise(columns[at] for at in _hit(phrase, columns)):
        for at, (before, word) in enumerate(pairwise(phrase.words), 1):
            gap = (word.left - before.right) / word.size
            is_between = before.right < other.left + 0.1 * word.size and word.left > one.right
            if is_between and gap > (0.15 if AMOUNT.fullmatch(word.text) else WIDE_SPACE):
                return [phrase_of(phrase.words[:at]), *_parted(phrase_of(phrase.words[at:]), columns)]
    return [phrase]
