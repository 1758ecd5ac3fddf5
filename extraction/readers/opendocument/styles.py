"""A span looks as its style says, or the styles behind that, or else as the text around it does."""

import contextlib
import functools
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.readers.common.runs import Look
from extraction.readers.office.markup import MISSING, find, number

STYLE_DEPTH = 20  # also ends a circle
SHIFT = 10  # percent of the font's height. Less than this only aligns the text.
PROPERTIES = ("text-properties", "drawing-page-properties", "graphic-properties")
USED = ("text-position", "text-line-through-style", "display", "visibility", "fill", "fill-image-name")


class Styles:
    def __init__(self, shared: Element, content: Element) -> None:
        fonts = (font for root in (shared, content) for font in find(root, "font-face-decls"))
        self._fonts = {font.get("name", ""): font.get("font-family", "") for font in fonts}
        common = _named(find(shared, "styles"))
        self._named = [common | _named(find(root, "automatic-styles")) for root in (content, shared)]
        self._scope = 0
        self._inherited = functools.cache(self._inherit)
        self.outline = find(shared, "styles/outline-style")

    @contextlib.contextmanager
    def of_master_pages(self) -> Iterator[None]:
        """They lie in another part, where the same name can mean another style."""
        self._scope = 1
        yield
        self._scope = 0

    def named(self, family: str, name: str | None) -> Element:
        return self._named[self._scope].get((family, name or ""), MISSING)

    def properties(self, family: str, name: str | None) -> dict[str, str]:
        return self._inherited(self._scope, family, name)

    def look(self, family: str, name: str | None, around: Look) -> Look:
        properties = self.properties(family, name)
        if not properties:
            return around
        position, line = properties.get("text-position"), properties.get("text-line-through-style")
        return Look(
            address=around.address,
            hidden=around.hidden or properties.get("display") == "none",
            struck=around.struck if line is None else line != "none",
            height=around.height if position is None else _height(position),
            font=properties.get("font", around.font),
        )

    def master_pages(self, text: Element, masters: dict[str | None, Element]) -> list[Element]:
        """Those that a text uses. A template brings many more, such as one for envelopes."""
        styled = (each for each in text.iter() if each.tag in ("p", "h", "table"))
        families = (
            ("table" if each.tag == "table" else "paragraph", each.get("style-name")) for each in styled
        )
        names = [self.properties(*style).get("master-page-name") for style in families]
        if not names or not names[0]:
            names.insert(0, "Standard" if "Standard" in masters else next(iter(masters), None))
        used: dict[str | None, Element] = {}
        for name in names:
            while name in masters and name not in used:
                used[name] = masters[name]
                name = masters[name].get("next-style-name")
        return list(used.values())

    def _inherit(self, scope: int, family: str, name: str | None) -> dict[str, str]:
        properties: dict[str, str] = {}
        for _ in range(STYLE_DEPTH):
            style = self._named[scope].get((family, name or ""), MISSING)
            properties = self._own(style) | properties
            name = style.get("parent-style-name")
        return properties

    def _own(self, style: Element) -> dict[str, str]:
        stated = {key: value for tag in PROPERTIES for key, value in find(style, tag).items()}
        own = {key: stated[key] for key in USED if key in stated}
        own |= {
            key: style.attrib[key] for key in ("master-page-name", "list-style-name") if key in style.attrib
        }
        if font := self.font(stated):
            own["font"] = font
        return own

    def font(self, properties: dict[str, str]) -> str:
        name = properties.get("font-name", "")
        return self._fonts.get(name) or name or properties.get("font-family", "")


def _named(styles: Element) -> dict[tuple[str, str], Element]:
    return {(each.get("family", each.tag), each.attrib["name"]): each for each in styles if each.get("name")}


def _height(position: str) -> int:
    shift = {"super": SHIFT, "sub": -SHIFT}.get(position.partition(" ")[0], number(position))
    return (shift >= SHIFT) - (shift <= -SHIFT)
