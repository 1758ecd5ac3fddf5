"""Counts list items and headings as LibreOffice does."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from extraction.readers.common import numerals
from extraction.readers.office.markup import MISSING, find, is_on, number
from extraction.readers.opendocument.styles import Styles

Counts = dict[int, int]  # by depth, from 0


@dataclass
class Numbering:
    style: Element
    counts: Counts = field(default_factory=dict)


class Lists:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._by_id: dict[str | None, Counts] = {}
        self._by_style: dict[Element, Counts] = {}
        self._outline = Numbering(styles.outline)
        self._levels: dict[Element, dict[int, Element]] = {}

    def begin(self, element: Element, around: Numbering | None) -> Numbering:
        style = self._styles.named("list-style", element.get("style-name"))
        if around:
            return Numbering(around.style if style is MISSING else style, around.counts)
        if style is MISSING:
            paragraph = next((each for each in element.iter() if each.tag in ("p", "h")), MISSING)
            name = self._styles.properties("paragraph", paragraph.get("style-name")).get("list-style-name")
            style = self._styles.named("list-style", name)
        if earlier := element.get("continue-list") or element.get("list-id"):
            counts = self._by_id.setdefault(earlier, {})
        else:
            counts = self._by_style.get(style, {}) if is_on(element.get("continue-numbering")) else {}
        self._by_id[element.get("id")] = self._by_style[style] = counts
        return Numbering(style, counts)

    def heading_label(self, heading: Element, level: int) -> str:
        style_list = self._styles.properties("paragraph", heading.get("style-name")).get("list-style-name")
        if is_on(heading.get("is-list-header")) or style_list == "":  # its numbering is switched off
            return ""
        return self.label(self._outline, level - 1, heading)

    def label(self, numbering: Numbering, depth: int, item: Element) -> str:
        """Counts the item, so it is asked once for each, in order."""
        override = self._styles.named("list-style", item.get("style-override"))
        levels = self._levels_of(numbering.style if override is MISSING else override)
        level, counts = levels.get(depth, MISSING), numbering.counts
        for at in range(numerals.DEEPEST + 1):
            if at < depth:  # a level that was skipped has still begun
                counts.setdefault(at, _start(levels.get(at, MISSING)))
            elif at > depth:
                counts.pop(at, None)
        counts[depth] = number(item.get("start-value"), counts.get(depth, _start(level) - 1) + 1)
        if level.tag in ("list-level-style-number", "outline-level-style"):
            return numerals.label(_text(levels, depth, counts), depth)
        if numbering is self._outline:
            return ""
        font = self._styles.font(find(level, "text-properties").attrib)
        font = font or self._styles.properties("text", level.get("style-name")).get("font", "")
        return numerals.label(numerals.bullet(level.get("bullet-char", ""), font), depth)

    def _levels_of(self, style: Element) -> dict[int, Element]:
        if style not in self._levels:
            self._levels[style] = {number(level.get("level")) - 1: level for level in style}
        return self._levels[style]


def _start(level: Element) -> int:
    return number(level.get("start-value"), 1)


def _numeral(count: int, level: Element) -> str:
    """A series is named by its first numeral, or by several: "a, b, .., aa, bb, ... (ru)"."""
    series = level.get("num-format", "")
    if series.endswith(")") and not series.endswith("(ru)"):  # Bulgarian and Serbian start as Russian does
        return str(count)
    repeats = is_on(level.get("num-letter-sync")) or series.startswith("*") or "бб" in series.lower()  # noqa: RUF001
    return numerals.spelled(count, series.partition(",")[0], carries=not repeats)


def _text(levels: dict[int, Element], depth: int, counts: Counts) -> str:
    def numeral(at: int) -> str:
        return _numeral(counts.get(at, 1), levels.get(at, MISSING))

    level = levels[depth]
    if pattern := level.get("num-list-format"):  # LibreOffice's own, which can say "%1%(%2%)"
        return re.sub(r"%(\d\d?)%", lambda found: numeral(int(found[1]) - 1), pattern)
    shown = range(max(depth + 1 - number(level.get("display-levels"), 1), 0), depth + 1)
    return (
        level.get("num-prefix", "")
        + ".".join(filter(None, map(numeral, shown)))
        + level.get("num-suffix", "")
    )
