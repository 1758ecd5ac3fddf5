"""What a font does to the meaning of text."""

from collections.abc import Iterable

from extraction import symbols
from extraction.readers.common.runs import Look, Run, text_of

HEIGHTS = {"superscript": 1, "subscript": -1}
BINARY_HEIGHTS = {1: 1, 2: -1}  # in XLS and XLSB


def apply(text: str, look: Look) -> str:
    if look.struck or look.height:
        return join([Run(text, look)])
    return symbols.translate(text, look.font)


def join(runs: Iterable[Run]) -> str:
    return text_of(Run(symbols.translate(text, look.font), look) for text, look in runs if text)


def with_changes(text: str, look: Look, changes: list[tuple[int, Look]]) -> str:
    """XLS and XLSB give the position at which each new font starts, in units of UTF-16."""
    if not changes:
        return apply(text, look)
    units, start, runs = text.encode("utf-16-le", "replace"), 0, []
    for end, following in [*changes, (len(units), look)]:
        runs.append(Run(units[2 * start : 2 * end].decode("utf-16-le", "replace"), look))
        start, look = end, following
    return join(runs)
