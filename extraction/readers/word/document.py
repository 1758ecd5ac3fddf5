"""A document's stories: its body, and the headers, footers, notes and comments, each in a part of its own."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Block
from extraction.readers.common import runs
from extraction.readers.common.flow import Flow
from extraction.readers.office.markup import MISSING, is_on, number, setting
from extraction.readers.office.package import Part
from extraction.readers.word.lists import Lists, spelled
from extraction.readers.word.story import Story
from extraction.readers.word.styles import Styles, is_set


class Document:
    def __init__(self, main: Part) -> None:
        self.flow = Flow()
        self.styles = Styles(main.related("styles").root)
        self.lists = Lists(main.related("numbering").root, self.styles)
        self._main = main
        self._settings = main.related("settings").root
        self._sections = list(main.root.iter("sectPr"))
        self._section = 0
        self._note_counts: Counter[str] = Counter()
        self._parts = {kind: main.related(f"{kind}s") for kind in ("footnote", "endnote", "comment")}
        self._unread = {
            (kind, each.get("id")): each for kind, part in self._parts.items() for each in part.root
        }

    def blocks(self) -> Iterator[Block]:
        yield from self._margins("header")
        yield from Story(self, self._main).blocks(self._main.root)
        yield from self._margins("footer")

    def comment(self, reference: Element) -> str:
        comment = self._unread.pop(("comment", reference.get("id")), MISSING)
        text = self._text(self._parts["comment"], comment)
        return text and notation.remark("Comment", text, comment.get("author", ""))

    def note(self, kind: str, reference: Element, own_mark: str) -> str:
        """Gives its mark."""
        if not is_on(reference.get("customMarkFollows")):
            own_mark = self._next_number(kind)
        note = self._unread.pop((kind, reference.get("id")), MISSING)
        return self.flow.note(f"{kind} {own_mark}".strip(), self._text(self._parts[kind], note))

    def end_section(self) -> None:
        self._section += 1
        for kind in ("footnote", "endnote"):
            if self._note_setting(kind, "numRestart") == "eachSect":
                self._note_counts[kind] = 0

    def _next_number(self, kind: str) -> str:
        count = number(self._note_setting(kind, "numStart"), 1) + self._note_counts[kind]
        self._note_counts[kind] += 1
        usual = "lowerRoman" if kind == "endnote" else "decimal"
        return spelled(count, self._note_setting(kind, "numFmt") or usual)

    def _note_setting(self, kind: str, name: str) -> str:
        section = self._sections[self._section] if self._section < len(self._sections) else MISSING
        return setting(section, f"{kind}Pr/{name}") or setting(self._settings, f"{kind}Pr/{name}")

    def _margins(self, kind: str) -> Iterator[Block]:
        """Each one once. Word keeps those of first and even pages after they are switched off."""
        shown = {
            "first": any(is_set(section.find("titlePg")) for section in self._sections),
            "even": is_set(self._settings.find("evenAndOddHeaders")),
        }
        references = [each for section in self._sections for each in section.findall(f"{kind}Reference")]
        references.sort(key=lambda each: not shown.get(each.get("type", ""), True))
        parts, texts = set(), set()
        for reference in references:
            part = self._main.follow(reference.get("r:id"))
            text = "" if part.name in parts else self._text(part, part.root)
            if text not in texts:
                is_shown = shown.get(reference.get("type", ""), True)
                yield from runs.remarks(kind.capitalize() if is_shown else f"Hidden {kind}", text)
            parts.add(part.name)
            texts.add(text)

    def _text(self, part: Part, element: Element) -> str:
        return runs.joined(Story(self, part).blocks(element))
