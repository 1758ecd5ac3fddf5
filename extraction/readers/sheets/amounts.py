"""Formats amounts. xlfmt parses the format anew for each one, so the usual formats take a shorter way."""

import functools
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from xlfmt import format_value

from extraction.readers.sheets import numbers

SAMPLE = re.compile(r"(\D*)1(,?)234,?567(?:\.(10*))?(\D*)")  # 1234567.1, as a usual format shows it
TRIALS = ("1", "12.5", "1234.56789012345")


class Pattern(NamedTuple):
    before: str
    separator: str
    places: int
    after: str

    def apply(self, size: Decimal) -> str:
        rounded = size.quantize(Decimal(1).scaleb(-self.places), ROUND_HALF_UP)
        return f"{self.before}{rounded:{self.separator}f}{self.after}"


def shown(value: float, code: str) -> str:
    amount = Decimal(numbers.plain(value))
    if 1 <= abs(value) < 1e12 and (pattern := _pattern(code, -1 if value < 0 else 1)):
        return pattern.apply(abs(amount))
    return str(format_value(amount, code))


@functools.lru_cache(maxsize=1024)
def _pattern(code: str, sign: int) -> Pattern | None:
    sample = SAMPLE.fullmatch(format_value(sign * 1234567.1, code))
    if not sample or re.search(r"\[[<>=]", code):  # a condition can single out any value
        return None
    pattern = Pattern(sample[1], sample[2], len(sample[3] or ""), sample[4])
    agrees = all(pattern.apply(size) == format_value(sign * size, code) for size in map(Decimal, TRIALS))
    return pattern if agrees else None
