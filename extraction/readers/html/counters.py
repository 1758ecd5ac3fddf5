"""CSS counters, with which a page numbers its clauses, headings and figures."""

import re
from collections import defaultdict
from collections.abc import Iterator

from turbohtml import Document, Element

from extraction import limits
from extraction.readers.common.numerals import spelled
from extraction.readers.html.lists import BULLET, SERIES, integer
from extraction.readers.html.styles import Style

CHANGE = re.compile(r"([\w-]{1,100})(?:\s+([-+]?\d{1,9})\b)?")
LONGEST = 200  # of a property, since one rule can give it to every element


class Counters:
    def __init__(self, styles: dict[Element, Style]) -> None:
        self._styles = styles
        self._values: dict[str, list[int]] = defaultdict(list)  # the outermost first

    def walk(self, document: Document) -> Iterator[Element]:
        """Each element that is displayed, while the counters have the values that it sees."""
        # For each open element: its remaining children, and the counters that end with it.
        levels: list[tuple[Iterator[object], set[str]]] = [(iter(document.children), set())]
        while levels:
            children, begun = levels[-1]
            child = next(children, None)
            if child is None:
                for name in levels.pop()[1]:
                    self._values[name].pop()
            elif isinstance(child, Element) and self._styles.get(child, {}).get("display") != "none":
                inner = self._count(child, begun)
                yield child
                levels.append((iter(list(child.children)), inner))

    def shown(self, name: str, series: str, between: str | None) -> str:
        """Only the innermost, unless there is something to put between them."""
        values = self._values[name][-1 if between is None else -limits.MARKUP_DEPTH :] or [0]
        first = "" if series == "none" else SERIES.get(series, "1")
        numerals = (first if first == BULLET else spelled(value, first, carries=True) for value in values)
        return (between or "").join(numerals)

    def _count(self, element: Element, begun: set[str]) -> set[str]:
        """A counter lasts through the siblings that follow. One within another ends with its element."""
        resets, steps, settings = self._changes(element)
        inner = set()
        for name in resets | steps | settings:
            values = self._values[name]
            if not values:
                begun.add(name)
                values.append(0)
            elif name in resets and name not in begun:
                inner.add(name)
                values.append(0)
            values[-1] = settings.get(name, resets.get(name, values[-1]) + steps.get(name, 0))
        return inner

    def _changes(self, element: Element) -> tuple[dict[str, int], ...]:
        style = self._styles.get(element, {})
        resets, steps, settings = (
            _parsed(style.get(f"counter-{kind}", ""), default)
            for kind, default in (("reset", 0), ("increment", 1), ("set", 0))
        )
        if element.tag in ("ol", "ul", "menu"):
            resets.setdefault("list-item", integer(element, "start", 1) - 1)
        elif element.tag == "li":
            steps.setdefault("list-item", 1)
        return resets, steps, settings


def _parsed(changes: str, default: int) -> dict[str, int]:
    return {name: int(value or default) for name, value in CHANGE.findall(changes[:LONGEST])}
