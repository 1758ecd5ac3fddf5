"""Word stores no list's numbers, and people refer to them: "What does clause 2.1 say?"."""

import re
import zipfile
from collections import defaultdict
from xml.etree.ElementTree import Element

from extraction.readers.word_parts import parts, setting

STYLE_DEPTH = 10
ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
MISSING = Element("missing")


class Lists:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        numbering, styles = (next(parts(archive, kind), MISSING) for kind in ("numbering", "styles"))
        self._styles = {style.get("styleId"): style for style in styles.findall("style")}
        self._lists = {each.get("numId"): each for each in numbering.findall("num")}
        self._schemes = {each.get("abstractNumId"): each for each in numbering.findall("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)  # lists of one scheme count on
        self._begun: set[tuple[Element, int]] = set()

    def style_name(self, paragraph: Element) -> str:
        return setting(self._styles.get(setting(paragraph, "pPr/pStyle"), MISSING), "name")

    def label(self, paragraph: Element) -> str:
        """Counts the paragraph, so it is asked once for each, in order."""
        numbered = self._lists.get(self._inherited(paragraph, "pPr/numPr/numId"), MISSING)
        scheme = self._schemes.get(setting(numbered, "abstractNumId"), MISSING)
        levels = {int(level.get("ilvl", 0)): level for level in (*scheme.iter("lvl"), *numbered.iter("lvl"))}
        if (depth := int(self._inherited(paragraph, "pPr/numPr/ilvl") or 0)) not in levels:
            return ""
        counts = self._count(numbered, scheme, depth, _start(levels[depth]))
        if setting(levels[depth], "numFmt") == "bullet":
            return "  " * depth + "- "

        def number(placeholder: re.Match[str]) -> str:
            level = levels.get(at := int(placeholder[1]) - 1, MISSING)
            return _spelled(counts.get(at, _start(level)), setting(level, "numFmt"))

        label = re.sub(r"%(\d)", number, setting(levels[depth], "lvlText"))
        return label and f"{label} "

    def _count(self, numbered: Element, scheme: Element, depth: int, start: int) -> dict[int, int]:
        counts = {level: count for level, count in self._counts[scheme].items() if level <= depth}
        counts[depth] = counts.get(depth, start - 1) + 1
        restart = setting(numbered, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (numbered, depth) not in self._begun:
            counts[depth] = int(restart)
        self._begun.add((numbered, depth))
        self._counts[scheme] = counts
        return counts

    def _inherited(self, paragraph: Element, path: str) -> str:
        holder, parent = paragraph, "pPr/pStyle"
        for _ in range(STYLE_DEPTH):
            if (value := setting(holder, path)) or holder is MISSING:
                return value
            holder, parent = self._styles.get(setting(holder, parent), MISSING), "basedOn"
        return ""


def _start(level: Element) -> int:
    return int(setting(level, "start") or 1)


def _spelled(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and number > 0:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman"):
        text = ""
        for letters, worth in ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    return text.upper() if style.startswith("upper") else text
