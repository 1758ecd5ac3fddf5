"""Paragraphs, headings, lists and sections, wherever they stand."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from extraction.content import Block
from extraction.readers.common import runs
from extraction.readers.common.flow import Flow
from extraction.readers.common.runs import Look
from extraction.readers.office.markup import is_on, number
from extraction.readers.office.package import Package
from extraction.readers.opendocument import frames, tables
from extraction.readers.opendocument.lists import Lists, Numbering
from extraction.readers.opendocument.spans import Spans
from extraction.readers.opendocument.styles import Styles

UNREAD = {"tracked-changes", "forms"}
PLAIN = Look()


class Body:
    def __init__(self, package: Package, shared: Element, content: Element) -> None:
        self.package = package
        self.flow = Flow()
        self.styles = Styles(shared, content)
        self.has_drawing = False
        self.is_text = content.find("body/text") is not None
        self.controls = {each.get("id"): each for form in content.iter("forms") for each in form.iter()}
        layers = shared.iterfind("master-styles/layer-set/layer")
        self.hidden_layers = {each.get("name", "") for each in layers if each.get("display") in frames.UNSEEN}
        self._lists = Lists(self.styles)
        self._spans = Spans(self, content)

    def blocks(self, elements: Iterable[Element], look: Look = PLAIN) -> Iterator[Block]:
        for element in elements:
            if element.tag in ("p", "h"):
                yield from self._paragraph(element, look)
            elif element.tag == "list":
                yield from self._list(element, self._lists.begin(element, None), 0, look)
            elif element.tag == "numbered-paragraph":
                depth = min(number(element.get("level"), 1), 10) - 1
                yield from self._item(element, self._lists.begin(element, None), depth, look)
            elif element.tag == "table":
                yield from tables.table(element, lambda cell: self.text(cell, look), self.flow)
            elif element.tag == "annotation":
                yield from runs.paragraph([self._spans.comment(element)])
            elif element.tag in frames.SHAPES or element.tag in ("a", "change-start", "change-end"):
                yield from runs.paragraph(self._spans.piece(element, look))
            elif element.tag == "section":
                is_hidden = element.get("display") == "none" or is_on(element.get("is-hidden"))
                yield from self.blocks(element, look._replace(hidden=look.hidden or is_hidden))
            elif element.tag not in UNREAD:
                yield from self.blocks(element, look)

    def text(self, element: Element, look: Look = PLAIN) -> str:
        return runs.joined(self.blocks(element, look))

    def _paragraph(self, element: Element, look: Look, label: str | None = None) -> Iterator[Block]:
        level = min(max(number(element.get("outline-level")), 1), 10) if element.tag == "h" else 0
        if label is None:
            label = self._lists.heading_label(element, level) if level else ""
        self.flow.expect(len(label))
        name = element.get("style-name")
        if "Title" in (name, self.styles.named("paragraph", name).get("parent-style-name")):
            level = level or 1
        look = self.styles.look("paragraph", name, look)
        if any(is_on(field.get("is-hidden")) for field in element.findall("hidden-paragraph")):
            look = look._replace(hidden=True)
        return runs.paragraph(self._spans.within(element, look), label, level)

    def _list(self, element: Element, numbering: Numbering, depth: int, look: Look) -> Iterator[Block]:
        for item in element:
            yield from self._item(item, numbering, depth, look)

    def _item(self, item: Element, numbering: Numbering, depth: int, look: Look) -> Iterator[Block]:
        """Only its first paragraph has the number."""
        wants_label = item.tag != "list-header"
        for child in item:
            if child.tag == "list":
                yield from self._list(child, self._lists.begin(child, numbering), depth + 1, look)
                wants_label = False
            elif child.tag in ("p", "h"):
                is_empty_on_slide = not (self.is_text or child.text or len(child))
                counts = wants_label and not is_empty_on_slide
                yield from self._paragraph(
                    child, look, self._lists.label(numbering, depth, item) if counts else ""
                )
                wants_label = False
