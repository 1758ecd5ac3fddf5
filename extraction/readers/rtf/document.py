"""Follows the control words of a document, and gathers what they show."""

import re
from collections.abc import Iterator

from extraction import notation
from extraction.content import Block
from extraction.readers.common import numerals, runs
from extraction.readers.common.flow import Flow
from extraction.readers.common.runs import Run
from extraction.readers.office import instructions
from extraction.readers.rtf import fields, figures
from extraction.readers.rtf.fonts import SIGNS, Fonts
from extraction.readers.rtf.formats import BODY_TEXT, Format
from extraction.readers.rtf.groups import Group, Word
from extraction.readers.rtf.notes import Notes
from extraction.readers.rtf.story import Story
from extraction.readers.rtf.tables import RowShape

# Settings, and second forms of something for readers that do not know the first.
UNSHOWN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "revtbl", "xe", "tc"),
    *("nonshppict", "nonesttables", "shprslt", "mmathPict", "pn"),
}
WRAPPERS = {"shppict", "fldrslt"}
MARGINS = {f"{kind}{side}": kind for kind in ("header", "footer") for side in ("", *"lrf")}
BULLET = re.compile(r"\W|o")
INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\ufeff"))


class Document:
    def __init__(self, root: Group, fonts: Fonts) -> None:
        self.flow = Flow()
        self.fonts = fonts
        self._root = root
        self._headings = _heading_styles(root.find("stylesheet"))
        self._notes = Notes()
        self._margins: dict[str, dict[str, list[Block]]] = {"header": {}, "footer": {}}  # with their scans
        self._author = ""  # of the next comment
        self._story = Story(self.flow, is_body=True)

    def blocks(self) -> Iterator[Block]:
        self._read(self._root, Format())
        body = self._story.blocks()
        yield from self._margin("header")
        yield from body
        yield from self._margin("footer")

    def inner_blocks(self, group: Group) -> list[Block]:
        """Of a note, a header or a text box."""
        outer, self._story = self._story, Story(self.flow)
        self._read(group, Format())
        inner, self._story = self._story, outer
        return inner.blocks()

    def _inner_text(self, group: Group) -> str:
        return runs.joined(self.inner_blocks(group))

    def _margin(self, kind: str) -> Iterator[Block]:
        """Each one once, since every section repeats its own."""
        for text, scans in self._margins[kind].items():
            yield from runs.remarks(kind.capitalize(), text)
            yield from scans

    def _read(self, group: Group, format: Format) -> None:
        for item in group:
            if isinstance(item, Word):
                self._word(item, format)
                format = format.after(item)
            elif isinstance(item, Group):
                self._group(item, format)
            else:
                self._add(self.fonts.decode(item, format.font), format)

    def _add(self, text: str, format: Format) -> None:
        if not format.is_deleted:
            self._story.pieces.append(self.flow.run(text.translate(INVISIBLE), format.look()))

    def _word(self, word: Word, format: Format) -> None:
        self._notes.follow(word)
        match word.name:
            case "par" | "sect" | "page" | "column" | "\n" | "\r" if not format.is_deleted:
                self._story.end_paragraph(format.depth, format.list_level, self._level(format))
            case "par" if not self._story.pieces:  # all of the paragraph is deleted
                self._story.label = ""
            case "cell" | "nestcell":
                self._story.end_cell(1 if word.name == "cell" else max(format.depth, 2))
            case "row" | "nestrow":
                self._story.end_row(1 if word.name == "row" else max(format.depth, 2))
            case "trowd":
                self._story.shape = RowShape()
            case "trleft" | "cellx" | "clmrg" | "clvmrg":
                self._story.shape.define(word)
            case name if name in SIGNS:
                self._add(SIGNS[name], format)

    def _level(self, format: Format) -> int:
        return format.outline + 1 if 0 <= format.outline < BODY_TEXT else self._headings.get(format.style, 0)

    def _group(self, group: Group, format: Format) -> None:
        match name := group.name:
            case "footnote" | "annotation" | "field" if format.is_deleted:
                pass
            case "footnote":
                mark = self._notes.mark(group, self._inner_text(group), self.flow)
                self._story.pieces.append(runs.mark(mark, format.look()))
            case "atnauthor":
                self._author = self.fonts.text(group).strip()
            case "annotation":
                text = self._inner_text(group)
                self._story.pieces.append(Run(text and notation.remark("Comment", text, self._author)))
            case "field":
                self._field(group, format)
            case "listtext" | "pntext":
                marker = self.fonts.text(group, format.font).strip()
                self._story.label = numerals.bullet(marker, "") if BULLET.fullmatch(marker) else marker
            case "upr":  # the text in a code page, and then in Unicode
                self._read(group.find("ud"), format)
            case "nesttableprops":
                outer, self._story.shape = self._story.shape, RowShape()
                self._read(group, format)
                self._story.shape = outer
            case _ if name in MARGINS:
                text = self._inner_text(group)
                self._margins[MARGINS[name]].setdefault(text, []).extend(self.flow.take_deferred())
            case _ if name in figures.NAMES:
                if not format.is_deleted:
                    self._story.pieces += runs.figure(figures.contents(group, self), format.look())
            case _ if name in WRAPPERS or not (name in UNSHOWN or group.is_optional):
                self._read(group, format)

    def _field(self, field: Group, format: Format) -> None:
        instruction = self.fonts.text(field.find("fldinst"))
        choices = [self.fonts.text(choice) for choice in field.find("fldinst").find_all("ffl")]
        if (text := fields.shown(instruction, field, choices)) is not None:
            self._add(text, format)
        else:
            self._read(field, format._replace(address=instructions.address(instruction) or format.address))


def _heading_styles(sheet: Group) -> dict[int, int]:
    names = {style.words().get("s", -1): style.raw().strip().lower() for style in sheet.groups()}
    matches = {number: re.fullmatch(rb"heading ([1-9]);", name) for number, name in names.items()}
    return {number: int(found[1]) for number, found in matches.items() if found}
