"""Counts numbered paragraphs as Word does."""

import functools
import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from extraction.readers.common import numerals
from extraction.readers.office.markup import MISSING, find, number, setting
from extraction.readers.word.styles import Styles, is_set, value

FIRST_NUMERALS = {
    "none": "",
    "decimalZero": "01",
    "lowerRoman": "i",
    "upperRoman": "I",
    "chicago": "*",
    "lowerLetter": "a",
    "upperLetter": "A",
    "russianLower": "а",  # noqa: RUF001
    "russianUpper": "А",  # noqa: RUF001
    "arabicAlpha": "أ",
    "ganada": "가",
    "aiueoFullWidth": "ア",
    "ideographTraditional": "甲",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①"),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), "一"),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), "一"),
}


def spelled(count: int, style: str) -> str:
    return numerals.spelled(count, FIRST_NUMERALS.get(style, "1"))


class Lists:
    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get("numId"): each for each in numbering.findall("num")}
        self._schemes = {each.get("abstractNumId"): each for each in numbering.findall("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)  # lists of one scheme count on
        self._firsts = {each: _own_starts(each) for each in self._lists.values()}
        self._restarts = {each: dict(starts) for each, starts in self._firsts.items()}  # each applies once
        self._definition = functools.cache(self._define)

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, so it is asked once for each, in order."""
        settings = self._styles.paragraph_settings(paragraph)
        numbered = self._lists.get(value(settings, "numId"), MISSING)
        scheme, levels = self._definition(numbered)
        style = self._styles.of(paragraph)
        by_style = (at for at, level in levels.items() if style and setting(level, "pStyle") == style)
        depth = number(value(settings, "ilvl"), next(by_style, 0))
        if depth not in levels:
            return ""
        counts = self._count(numbered, scheme, levels, depth)
        return numerals.label(_text(levels, depth, counts), depth)

    def _define(self, numbered: Element) -> tuple[Element, dict[int, Element]]:
        scheme = self._schemes.get(setting(numbered, "abstractNumId"), MISSING)
        if style := setting(scheme, "numStyleLink"):  # a list style has the levels
            linked = self._lists.get(value(self._styles.settings(style, "pPr"), "numId"), MISSING)
            scheme = self._schemes.get(setting(linked, "abstractNumId"), MISSING)
        levels = {number(level.get("ilvl")): level for level in (*scheme.iter("lvl"), *numbered.iter("lvl"))}
        return scheme, {depth: level for depth, level in levels.items() if 0 <= depth <= numerals.DEEPEST}

    def _count(
        self, numbered: Element, scheme: Element, levels: dict[int, Element], depth: int
    ) -> dict[int, int]:
        counts = self._counts[scheme]
        for at, level in levels.items():
            if at < depth:  # a level that was skipped has still begun: after 1.1 comes 2
                counts.setdefault(at, _start(level))
            elif at > depth and depth < number(setting(level, "lvlRestart"), at):
                counts.pop(at, None)
        following = (
            counts[depth] + 1 if depth in counts else self._firsts[numbered].get(depth, _start(levels[depth]))
        )
        counts[depth] = self._restarts[numbered].pop(depth, following)
        return counts


def _own_starts(numbered: Element) -> dict[int, int]:
    starts = {number(each.get("ilvl")): setting(each, "startOverride") for each in numbered}
    return {depth: number(start) for depth, start in starts.items() if start}


def _start(level: Element) -> int:
    return number(setting(level, "start"))


def _text(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    pattern = setting(levels[depth], "lvlText")[:255]  # the most that Word allows
    if setting(levels[depth], "numFmt") == "bullet":
        return numerals.bullet(pattern, find(levels[depth], "rPr/rFonts").get("ascii", ""))
    in_digits = is_set(levels[depth].find("isLgl"))  # Article IV has Section 4.01

    def numeral(placeholder: re.Match[str]) -> str:
        at = int(placeholder[1]) - 1
        level = levels.get(at, MISSING)
        style = setting(level, "numFmt")
        if in_digits and style != "decimalZero":
            style = "decimal"
        return spelled(counts.get(at, _start(level)), style)

    return re.sub(r"%(\d)", numeral, pattern)
