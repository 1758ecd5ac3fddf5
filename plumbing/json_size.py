"""Sizes JSON up before it is parsed. A value of two bytes can take a hundred in memory."""

import re
from typing import NamedTuple

from plumbing.patterns import STRING_BODY, run_of

_NEXT_MARK = re.compile(run_of(r'[^"\[\]{},]++', f'"{STRING_BODY}"?').encode() + b"(.?)", re.DOTALL)


class Size(NamedTuple):
    values: int
    depth: int


def measure(data: bytes | bytearray, most_values: int) -> Size:
    """Gives up just past `most_values`. The data need not be valid."""
    values = depth = deepest = 0
    for found in _NEXT_MARK.finditer(data):
        if (mark := found[1]) in (b"[", b"{"):
            deepest = max(deepest, depth := depth + 1)
        elif mark != b",":
            depth -= 1
            continue
        if (values := values + 1) > most_values:
            break
    return Size(values, deepest)
