"""What stands within a paragraph."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.readers.common import runs
from extraction.readers.common.runs import Look, Piece, Run
from extraction.readers.office.markup import find, is_on, number
from extraction.readers.opendocument import forms, frames

if TYPE_CHECKING:
    from extraction.readers.opendocument.body import Body

CHARACTERS = {"tab": "\t", "line-break": "\n"}
WHITE_SPACE = re.compile(r"[ \t\r\n]+")
UNREAD = {"number", "script", "event-listeners"}  # `number` repeats a list's label


class Spans:
    def __init__(self, body: "Body", content: Element) -> None:
        self._body = body
        self._flow = body.flow
        self._ranges = {end.get("name") for end in content.iter("annotation-end")}
        regions = content.iter("changed-region")
        self._deletions = {region.get("id") for region in regions if region.find("deletion") is not None}
        self.is_deleting = False  # deleted text usually lies apart, but may stay between two marks
        self._comments: dict[str | None, Run] = {}

    def within(self, element: Element, look: Look) -> Iterator[Piece]:
        yield from self._text(element.text, look)
        for child in element:
            yield from self.piece(child, look)
            yield from self._text(child.tail, look)

    def _text(self, text: str | None, look: Look) -> Iterator[Run]:
        if text and not self.is_deleting:
            yield self._flow.run(WHITE_SPACE.sub(" ", text), look)

    def piece(self, element: Element, look: Look) -> Iterator[Piece]:
        match element.tag:
            case "change-start" | "change-end" if element.get("change-id") in self._deletions:
                self.is_deleting = element.tag == "change-start"
            case "span":
                yield from self.within(
                    element, self._body.styles.look("text", element.get("style-name"), look)
                )
            case "a":
                yield from self.within(element, look._replace(address=frames.address(element)))
            case _ if self.is_deleting:
                pass
            case "s":
                yield Run(" " * min(number(element.get("c"), 1), 80), look)
            case "note":
                name = f"{element.get('note-class', 'footnote')} {element.findtext('note-citation', '')}"
                yield runs.mark(self._flow.note(name, self._body.text(find(element, "note-body"))), look)
            case "annotation" if element.get("name", "") in self._ranges:  # it follows what it is about
                self._comments[element.get("name")] = self.comment(element)
            case "annotation":
                yield self.comment(element)
            case "annotation-end":
                yield self._comments.pop(element.get("name"), Run(""))
            case "fieldmark" | "fieldmark-start":
                yield Run(forms.field(element), look)
            case "content-control" | "placeholder":
                yield from self._control(element, look)
            case "hidden-text":
                shown = look._replace(hidden=look.hidden or is_on(element.get("is-hidden")))
                yield from self._text(element.text or element.get("string-value"), shown)
            case "ruby-text":  # small letters above that say how the text is pronounced
                yield from (Run("("), *self.within(element, look), Run(")"))
            case tag if tag in CHARACTERS:
                yield Run(CHARACTERS[tag], look)
            case tag if tag in frames.SHAPES:
                yield from frames.shape(element, self._body, look)
            case tag if tag not in UNREAD:
                yield from self.within(element, look)

    def comment(self, annotation: Element) -> Run:
        text = self._body.text(annotation)
        return Run(text and notation.remark("Comment", text, annotation.findtext("creator", "")))

    def _control(self, control: Element, look: Look) -> Iterator[Piece]:
        if is_on(control.get("checkbox")):
            yield Run(notation.tick_box(is_on(control.get("checked"))), look)
        elif control.tag == "placeholder" or is_on(control.get("showing-place-holder")):
            yield Run(notation.remark("Not filled in", "".join(control.itertext())), look)
        else:
            yield from self.within(control, look)
