"""The styles of an OpenDocument spreadsheet, and the text that they apply to."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.readers.common.runs import Look, Run
from extraction.readers.office.markup import number
from extraction.readers.sheets import fonts, margins
from extraction.readers.sheets.markup import attributes

SPACES = {"s": " ", "tab": " ", "line-break": "\n"}

Properties = dict[str, str]


class Styles:
    def __init__(self) -> None:
        self.families: dict[str, str] = {}
        self.properties: dict[str, Properties] = {}
        self.number_formats: dict[str, str] = {}
        self.margins: dict[str, list[tuple[str, str]]] = {}  # the header and footer of each style of page

    def add(self, element: Element) -> None:
        stated = attributes(element)
        name = stated.get("name", "")
        match element.tag:
            case "font-face":
                self.families[name] = stated.get("font-family", "")
            case "style":
                self.properties[name] = self.of(stated.get("parent-style-name")) | stated
                for child in element:
                    self.properties[name] |= attributes(child)
                if "display-name" in stated:  # by which a conditional format names it
                    self.properties.setdefault(stated["display-name"], self.properties[name])
            case "number-style" | "currency-style" | "percentage-style":
                self.number_formats[name] = "".join(map(_format_code, element))
            case "master-page":
                self.margins[name] = list(_margins(element))

    def of(self, name: str | None) -> Properties:
        return self.properties.get(name or "", {})

    def look(self, properties: Properties, address: str = "") -> Look:
        name = properties.get("font-name") or properties.get("font-family", "")
        position = properties.get("text-position", "").partition(" ")[0]
        height = {"super": 1, "sub": -1}.get(position) or number(position)
        line = properties.get("text-line-through-style") or properties.get("text-line-through-type", "none")
        return Look(address, struck=line != "none", height=height, font=self.families.get(name, name))

    def lines(self, parent: Element, properties: Properties) -> Iterator[str]:
        for child in parent:
            if child.tag in ("p", "h"):
                yield fonts.join(self._runs(child, properties))
            elif child.tag in ("list", "list-item", "text-box"):
                yield from self.lines(child, properties)

    def _runs(self, element: Element, properties: Properties, address: str = "") -> Iterator[Run]:
        stated = attributes(element)
        properties = properties | self.of(stated.get("style-name"))
        look = self.look(properties, stated.get("href", address))
        yield Run(SPACES.get(element.tag) or element.text or "", look)
        for child in element:
            yield from self._runs(child, properties, look.address)
            yield Run(child.tail or "", look)


def _format_code(piece: Element) -> str:
    """Enough of it to show a currency or a unit."""
    return "0" if piece.tag in ("number", "scientific-number", "fraction") else piece.text or ""


def _margins(page: Element) -> Iterator[tuple[str, str]]:
    for margin in page:
        if margin.tag in ("header", "footer") and attributes(margin).get("display") != "false":
            yield margin.tag.capitalize(), margins.text("&C".join(map(_margin_codes, margin.iter("p"))))


def _margin_codes(element: Element) -> str:
    """As Excel would store the header."""
    if element.tag in ("page-number", "page-count"):
        return "&P"
    if element.tag in ("sheet-name", "title", "file-name", "date", "time"):
        return ""
    inner = (_margin_codes(child) + (child.tail or "").replace("&", "&&") for child in element)
    return (element.text or "").replace("&", "&&") + "".join(inner)
