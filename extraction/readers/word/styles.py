"""A paragraph or a run has its own settings, then those of its style, and of the styles behind that."""

import functools
import re
from xml.etree.ElementTree import Element

from extraction.readers.common.runs import Look
from extraction.readers.office.markup import MISSING, find, is_on, number, setting

STYLE_DEPTH = 20  # also ends a circle
SHIFT = 4  # half points. Less than this only aligns the text, as converters from PDF do.

Settings = dict[str, Element]


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.findall("style")}
        defaults = (key for key, style in self._styles.items() if _is_default_for_paragraphs(style))
        self._default = next(defaults, "")
        self.settings = functools.cache(self._settings)

    def of(self, paragraph: Element) -> str:
        return setting(find(paragraph, "pPr"), "pStyle") or self._default

    def paragraph_settings(self, paragraph: Element) -> Settings:
        return self.settings(self.of(paragraph), "pPr") | _listed(find(paragraph, "pPr"))

    def level(self, paragraph: Element) -> int:
        """Of a heading, or else 0."""
        name = setting(self._styles.get(self.of(paragraph), MISSING), "name").lower()
        if named := re.fullmatch(r"heading (\d)|title", name):
            return int(named[1] or 1)
        level = number(value(self.paragraph_settings(paragraph), "outlineLvl"), 9) + 1
        return level if 0 < level < 10 else 0

    def look(self, run: Element, paragraph_style: str) -> Look:
        own = _listed(find(run, "rPr"))
        settings = self.settings(paragraph_style, "rPr") | self.settings(value(own, "rStyle"), "rPr") | own
        return Look(
            hidden=is_set(settings.get("vanish")),
            struck=is_set(settings.get("strike")) or is_set(settings.get("dstrike")),
            height=_height(settings),
            font=settings.get("rFonts", MISSING).get("ascii", ""),
        )

    def _settings(self, key: str, kind: str) -> Settings:
        settings: Settings = {}
        for _ in range(STYLE_DEPTH):
            style = self._styles.get(key, MISSING)
            settings = _listed(find(style, kind)) | settings
            key = setting(style, "basedOn")
        return settings


def _is_default_for_paragraphs(style: Element) -> bool:
    return style.get("type") == "paragraph" and is_on(style.get("default"))


USED = {"rStyle", "vanish", "strike", "dstrike", "vertAlign", "position", "outlineLvl", "numId", "ilvl"}


def _listed(properties: Element) -> Settings:
    settings = {each.tag: each for each in (*properties, *find(properties, "numPr")) if each.tag in USED}
    fonts = find(properties, "rFonts")
    if "ascii" in fonts.attrib or "asciiTheme" in fonts.attrib:  # many only name a font for another script
        settings["rFonts"] = fonts
    return settings


def _height(settings: Settings) -> int:
    if aligned := {"superscript": 1, "subscript": -1}.get(value(settings, "vertAlign")):
        return aligned
    position = value(settings, "position")
    shift = number(position) * (2 if position.endswith("pt") else 1)
    return (shift >= SHIFT) - (shift <= -SHIFT)


def value(settings: Settings, name: str) -> str:
    return settings.get(name, MISSING).get("val", "")


def is_set(switch: Element | None) -> bool:
    return switch is not None and is_on(switch.get("val", "on"))
