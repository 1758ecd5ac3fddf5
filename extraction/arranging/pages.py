"""Arranges one page after another."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from extraction.arranging import columns, fractions, lines, paragraphs, ruled_tables, unruled_tables
from extraction.arranging.shapes import Area, Passage, Phrase, Word, area_of, overlap
from extraction.arranging.tables import Table

MARGIN_PASSAGES = 3  # the most that headers or footers put between the parts of a table
NARROW = 15  # a column of so few font sizes has no room for a table of words


class Pages:
    """Remembers a table that ends a page, so that its rest keeps its columns and their titles."""

    def __init__(self) -> None:
        self._last_table: Table | None = None

    def arrange(
        self, words: list[Word], rules: Sequence[Area] = (), others: Sequence[Passage] = ()
    ) -> list[Passage]:
        """`rules` are the straight lines on the page. `others`, such as pictures, are put among the text."""
        for order, word in enumerate(words):
            word.order = order
        words, rules = fractions.with_fractions(words, rules)
        ruled, words = ruled_tables.take_tables(words, rules)
        before, self._last_table = self._last_table, None
        found = list(_in_reading_order(words, ruled, before))
        tables = [each for each in found if isinstance(each, Table)]
        if before and tables and tables[0] in ruled and _is_rest(tables[0], before, found):
            tables[0].go_on_from(before)
        if (
            tables
            and len(tables[-1].columns) > 2
            and any(each is tables[-1] for each in found[-1 - MARGIN_PASSAGES :])
        ):
            self._last_table = tables[-1]
        passages = [each.passage() if isinstance(each, Table) else each for each in found]
        for other in others:
            passages.insert(_position(other.area, passages), other)
        return passages


def _in_reading_order(
    words: list[Word], ruled: list[Table], before: Table | None
) -> Iterator[Passage | Table]:
    """A ruled table takes part as a phrase as wide as itself, so that it falls in its column."""
    stand_ins = [_stand_in(table) for table in ruled]
    tables = dict(zip(map(id, stand_ins), ruled, strict=True))
    for piece in columns.pieces_of(sorted(lines.phrases_of(words) + stand_ins, key=lines.by_baseline)):
        column = area_of([piece])
        for is_table, phrases in groupby(piece, key=lambda phrase: id(phrase) in tables):
            if is_table:
                yield from (tables[id(phrase)] for phrase in phrases)
            else:
                yield from _text_in_order(list(phrases), column, before)
            before = None


def _text_in_order(phrases: list[Phrase], column: Area, before: Table | None) -> Iterator[Passage | Table]:
    rows = lines.lines_of(phrases)
    if column.width < NARROW * phrases[0].size and columns.is_justified(phrases):
        rows = [[lines.joined(row)] for row in rows]
    for part in unruled_tables.split(rows, before):
        if isinstance(part, Table):
            yield part
        else:
            yield from paragraphs.paragraphs_of(part, column)


def _stand_in(table: Table) -> Phrase:
    first = next(cell[0] for row in table.rows for cell in row if cell and not isinstance(cell, str))
    return Phrase(first.words, table.area.left, table.area.right, table.area.top + first.size, first.size)


def _is_rest(table: Table, before: Table, found: list[Passage | Table]) -> bool:
    if len(table.columns) != len(before.columns) or not any(
        each is table for each in found[: MARGIN_PASSAGES + 1]
    ):
        return False
    return all(
        overlap(one, other) > 0.9 * max(one.width, other.width)
        for one, other in zip(table.columns, before.columns, strict=True)
    )


def _position(area: Area, passages: list[Passage]) -> int:
    """After the last passage that starts above it in its column, and any that lie between the two."""
    above = [at for at, passage in enumerate(passages) if passage.area.top <= area.centre[1]]
    in_column = [at for at in above if overlap(passages[at].area, area) > 0]
    at = max(in_column or above, default=-1) + 1
    while 0 < at < len(passages) and passages[at - 1].area.top <= passages[at].area.top <= area.centre[1]:
        at += 1
    return at
