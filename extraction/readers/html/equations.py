"""MathML as LaTeX."""

from xml.etree import ElementTree

from turbohtml import Element

from extraction.readers.office.equations import from_mathml

ATTRIBUTES = ["open", "close", "separators", "linethickness", "mathvariant", "notation", "accent"]


def equation(math: Element) -> str:
    if source := math.select_one("annotation[encoding='application/x-tex']"):
        return f"${source.text.strip()}$"
    return from_mathml(_as_xml(math)) or math.text


def _as_xml(element: Element) -> ElementTree.Element:
    attributes = {name: element.attr(name) or "" for name in ATTRIBUTES if name in element.attrs}
    copy = ElementTree.Element(element.tag.rpartition(":")[2], attributes)
    copy.extend([_as_xml(child) for child in element.children if isinstance(child, Element)])
    copy.text = "" if len(copy) else element.text
    return copy
