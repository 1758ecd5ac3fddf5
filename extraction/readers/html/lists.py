"""The number or bullet that a browser puts before each item."""

import re
from collections.abc import Iterator

from turbohtml import Element

from extraction.readers.common.numerals import spelled
from extraction.readers.html.styles import Style

BULLET = "-"
# Each series by its first numeral, as the `type` attribute names it too.
SERIES = {"decimal": "1", "decimal-leading-zero": "01", "lower-roman": "i", "upper-roman": "I"}
SERIES |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
SERIES |= dict.fromkeys(("disc", "circle", "square", "none"), BULLET)
SERIES |= {"lower-greek": "α"}  # noqa: RUF001


def markers(parent: Element, styles: dict[Element, Style]) -> Iterator[tuple[Element, str]]:
    items = [item for item in parent.select("li") if item.closest("ol, ul, menu") == parent]
    step = -1 if "reversed" in parent.attrs else 1
    number = integer(parent, "start", len(items) if step < 0 else 1)
    series = _series(parent, styles) or ("1" if parent.tag == "ol" else BULLET)
    for item in items:
        number = integer(item, "value", number)
        first = _series(item, styles) or series
        yield item, BULLET if first == BULLET else f"{spelled(number, first, carries=True)}."
        number += step


def integer(element: Element, name: str, default: int) -> int:
    found = re.match(r"\s*-?\d{1,9}", element.attr(name) or "")
    return int(found[0]) if found else default


def _series(element: Element, styles: dict[Element, Style]) -> str:
    styled = styles.get(element, {}).get("list-style-type", "")
    if named := re.search(r"(lower|upper)-\w+|decimal[\w-]*|disc|circle|square|none", styled):
        return SERIES.get(named[0], "1")
    typed = element.attr("type") or ""
    return typed if typed in SERIES.values() else ""
