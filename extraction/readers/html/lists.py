"""The number or bullet that a browser puts before each item."""

import re
from collections.abc import Iterator

from turbohtml import Element

from extraction.readers.common.numerals import spelled
from extraction.readers.html.styles import Style

TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}


def markers(parent: Element, styles: dict[Element, Style]) -> Iterator[tuple[Element, str]]:
    items = [item for item in parent.select("li") if item.closest("ol, ul, menu") == parent]
    step = -1 if "reversed" in parent.attrs else 1
    number = integer(parent, "start", len(items) if step < 0 else 1)
    kind = _kind(parent, styles) or ("decimal" if parent.tag == "ol" else "disc")
    for item in items:
        number = integer(item, "value", number)
        yield item, _marker(number, _kind(item, styles) or kind)
        number += step


def integer(element: Element, name: str, default: int) -> int:
    found = re.match(r"\s*-?\d{1,9}", element.attr(name) or "")
    return int(found[0]) if found else default


def _kind(element: Element, styles: dict[Element, Style]) -> str:
    """A page that turns the numbers off mostly draws its own, so `none` is passed over."""
    styled = styles.get(element, {}).get("list-style-type", "")
    found = re.search(r"(lower|upper)-\w+|decimal|disc|circle|square", styled)
    return found[0] if found else TYPES.get(element.attr("type") or "", "")


def _marker(number: int, kind: str) -> str:
    if kind in ("disc", "circle", "square"):
        return "-"
    text = str(number)
    if kind.endswith("roman"):
        text = spelled(number, "i")
    if number > 0 and kind.endswith(("alpha", "latin")):
        text = _letters(number)
    return f"{text.upper() if kind.startswith('upper') else text}."


def _letters(number: int) -> str:
    """A browser goes on with aa, ab, where Word has aa, bb."""
    before, last = divmod(number - 1, 26)
    return (_letters(before) if before else "") + chr(ord("a") + last)
