"""A table, however it was found, and how it is written."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from extraction import notation
from extraction.arranging import direction, lines, paragraphs, writing
from extraction.arranging.shapes import Area, Passage, Phrase
from extraction.content import Block

AMOUNT = re.compile(r"[-−+(]?\s?(?:[$€£¥₹]|[A-Z]{3})?\s?[-−(]?\s?\d[\d\s.,'’]*\s?(?:[$€£%)-]|[A-Z]{2,3})?")
OPENING, CLOSING = re.compile(r"[-−+($€£¥₹₩ ]*"), re.compile(r"[-−)%$€£¥₹₩ ]*")

Cell = list[Phrase] | str  # what it holds, or the mark of a merged cell


@dataclass
class Table:
    rows: list[list[Cell]]
    columns: list[Area]
    area: Area
    header: list[Cell] | None = None  # from the page before

    @property
    def titles(self) -> list[Cell] | None:
        """The row that names the columns."""
        first = self.header or self.rows[0]
        return None if has_amount(first) or sum(map(bool, first)) < len(first) - 1 else first

    def go_on_from(self, before: "Table") -> None:
        if has_amount(self.rows[0]):
            self.header = before.titles

    def passage(self) -> Passage:
        rows = [self.header, *self.rows] if self.header else self.rows
        turned = direction.is_right_to_left(each for row in rows for cell in row for each in phrases_in(cell))
        written = [[_text(cell) for cell in (_turned(row) if turned else row)] for row in rows]
        size = median(each.size for row in rows for cell in row for each in phrases_in(cell))
        return Passage(Block("\n".join(notation.table(_with_signs_joined(written)))), self.area, size)


def is_amount(phrase: Phrase) -> bool:
    return bool(AMOUNT.fullmatch(phrase.text))


def has_amount(row: list[Cell]) -> bool:
    """A year may well name a column."""
    amounts = (phrase for cell in row for phrase in phrases_in(cell) if is_amount(phrase))
    return any(not re.fullmatch(r"(19|20)\d\d", phrase.text) for phrase in amounts)


def phrases_in(cell: Cell) -> list[Phrase]:
    return [] if isinstance(cell, str) else cell


def _with_signs_joined(rows: list[list[str]]) -> list[list[str]]:
    """Accounts set a sign at the edge of its cell, where it seems to have a column of its own."""
    columns: list[list[str]] = []
    # A currency sign between two numbers is the second one's, unless the rows end in one too.
    trails = any(lines.CURRENCY.fullmatch(row[-1]) for row in rows)
    for column in map(list, zip(*rows, strict=True)):
        before = columns[-1] if columns else []
        may_close = len(columns) > 1 and (trails or not any(map(lines.CURRENCY.fullmatch, column)))
        closes = may_close and _are_signs(column, CLOSING, before)
        if closes or (len(columns) > 1 and _are_signs(before, OPENING, column)):
            columns[-1] = [_signed(*pair) for pair in zip(before, column, strict=True)]
        else:
            columns.append(column)
    return [list(row) for row in zip(*columns, strict=True)]


def _are_signs(column: list[str], signs: re.Pattern[str], numbers: list[str]) -> bool:
    """A dash may also stand for nothing: under a title of its own, in every row, or beside no number."""
    pairs = list(zip(column, numbers, strict=True))
    if {column[0], numbers[0]} & {"", notation.MERGED_LEFT} and not signs.fullmatch(column[0]):
        pairs = pairs[1:]  # their shared title
    if not all(signs.fullmatch(sign) and (not sign or AMOUNT.fullmatch(number)) for sign, number in pairs):
        return False
    found = {sign for sign, number in pairs if AMOUNT.fullmatch(number)}
    if found <= {"", "-", "−"}:
        return signs is OPENING and len(found) > 1 and "" in found
    return True


def _signed(left: str, right: str) -> str:
    if right == notation.MERGED_LEFT:
        return left
    return left + right if left.endswith(("-", "−", "+", "(")) or right == ")" else f"{left} {right}".strip()


def _turned(row: list[Cell]) -> list[Cell]:
    """From right to left, with a merged cell's text still before its marks."""
    turned: list[Cell] = []
    for cell in row:
        turned.insert(1 if cell == notation.MERGED_LEFT else 0, cell)
    return turned


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    if not cell:
        return ""
    turned = direction.is_right_to_left(cell)
    texts = [writing.write_line(line, turned) for line in lines.lines_of(cell)]
    starts = [paragraphs.continued(text, after, "\n") for text, after in pairwise(texts)]
    return "".join(starts) + texts[-1]
