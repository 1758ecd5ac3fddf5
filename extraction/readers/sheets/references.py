"""The names of cells, such as B2. Rows and columns count from 0."""

import functools
import re
from typing import NamedTuple

from extraction.readers.office.markup import number

ROWS, COLUMNS = 1_048_576, 16_384  # in a sheet of Excel or LibreOffice


class Area(NamedTuple):
    """Its last row and column are within it."""

    top: int
    left: int
    bottom: int
    right: int


def column_name(column: int) -> str:
    earlier, letter = divmod(column, 26)
    return (column_name(earlier - 1) if earlier > 0 else "") + chr(ord("A") + letter)


def cell_name(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


def column_of(reference: str) -> int:
    return _column(reference.strip("$0123456789"))


@functools.lru_cache(maxsize=COLUMNS)
def _column(letters: str) -> int:
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1


def area(reference: str) -> Area:
    """Such as B2, B2:C4, B:C or 2:4."""
    corners = reference.split(":")
    top, bottom = (re.sub(r"\D", "", corner) for corner in (corners[0], corners[-1]))
    left, right = column_of(corners[0]), column_of(corners[-1])
    if right < 0:
        left, right = 0, COLUMNS - 1
    return Area(number(top, 1) - 1, left, number(bottom, ROWS) - 1, right)
