"""A Word document as it reads with its changes accepted.

This walks the XML, since python-docx skips footnotes, text boxes, content controls and inserted text.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction import refusals
from extraction.content import Block, Content, File, collect
from extraction.readers.word_lists import Lists
from extraction.readers.word_parts import children, parts, setting

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
NOTES = ("footnote", "endnote", "comment")
# Formatting, deleted text, and the second copy of a text box that older programs read.
UNREAD = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}


def read(file: File) -> Content:
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    text = "\n".join(Document(archive).lines())
    if not text and any("media/" in name for name in archive.namelist()):
        raise refusals.scanned()
    return Content(MEDIA_TYPE, collect([Block(text)]))


class Document:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._lists = Lists(archive)
        self._note_numbers: dict[str, dict[str, int]] = {kind: {} for kind in NOTES}

    def lines(self) -> Iterator[str]:
        yield from self._margins("header")
        for body in parts(self._archive, "document"):
            yield from self._blocks(body)
        for kind in NOTES:
            yield from self._notes(kind)
        yield from self._margins("footer")

    def _margins(self, kind: str) -> Iterator[str]:
        texts = dict.fromkeys(map(self._inline, parts(self._archive, kind)))
        return (f"[{kind.capitalize()}] {text}" for text in texts if text)

    def _notes(self, kind: str) -> Iterator[str]:
        notes = {note.get("id"): note for part in parts(self._archive, f"{kind}s") for note in part}
        for key, number in list(self._note_numbers[kind].items()):
            if key in notes:
                yield f"[{kind} {number}]: {self._inline(notes[key])}"

    def _inline(self, element: Element) -> str:
        return " ".join(self._blocks(element)).replace("\n", " ")

    def _blocks(self, element: Element) -> Iterator[str]:
        for child in element:
            if child.tag == "p":
                if text := self._paragraph(child):
                    yield text
            elif child.tag == "tr":
                if child.find("trPr/del") is None:
                    yield self._row(child)
            elif child.tag not in UNREAD:
                yield from self._blocks(child)

    def _row(self, row: Element) -> str:
        cells = [""] * int(setting(row, "trPr/gridBefore") or 0)
        for cell in children(row, "tc"):
            cells.append(self._inline(cell).replace("|", r"\|"))
            cells += [""] * (int(setting(cell, "tcPr/gridSpan") or 1) - 1)
        return f"| {' | '.join(cells)} |"

    def _paragraph(self, paragraph: Element) -> str:
        if not (text := "".join(map(self._text, paragraph)).strip()):
            return ""
        heading = re.fullmatch(r"heading (\d)", self._lists.style_name(paragraph), re.IGNORECASE)
        return ("#" * int(heading[1]) + " " if heading else "") + self._lists.label(paragraph) + text

    def _text(self, element: Element) -> str:
        if element.tag == "t":
            return element.text or ""
        if element.tag == "txbxContent":
            return "\n".join(["", *self._blocks(element), ""])
        if (kind := element.tag.removesuffix("Reference")) in NOTES:
            numbers = self._note_numbers[kind]
            return f"[{kind} {numbers.setdefault(element.get('id', ''), len(numbers) + 1)}]"
        if element.tag in UNREAD:
            return ""
        return CHARACTERS.get(element.tag) or "".join(map(self._text, element))
