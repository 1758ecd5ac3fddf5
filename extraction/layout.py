"""Blocks are stored as the text that a model reads, and an outline of where each one lies in that text.

The outline holds only numbers and codes, so a file's words have one home.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec

from extraction.content import Block, Box, Origin, Place
from plumbing.text import clean_text

RECOGNISED = "[Recognised by OCR, which can misread]"
RECOGNISED_END = "[End of the recognised text]"


class Span(msgspec.Struct, array_like=True, omit_defaults=True):
    start: int
    end: int
    level: int = 0
    origin: Origin = Origin.TEXT
    box: Box | None = None


class Section(msgspec.Struct, array_like=True):
    """The blocks of one page, slide or sheet. A sheet's name is in the text, on the line at `start`."""

    start: int
    place: Place | None
    spans: list[Span]


def lay_out(blocks: Iterable[Block]) -> tuple[str, list[Section]]:
    pieces: list[str] = []
    outline: list[Section] = []
    length, before = 0, None

    def write(*texts: str) -> None:
        nonlocal length
        pieces.extend(texts)
        length += sum(map(len, texts))

    for block in blocks:
        is_recognised = block.origin == Origin.RECOGNISED
        same_place = before is not None and before.place == block.place
        follows_recognised = before is not None and same_place and before.origin == Origin.RECOGNISED
        if follows_recognised and not is_recognised:
            write("\n", RECOGNISED_END)
        if before:
            write("\n\n")
        if not same_place:
            outline.append(Section(length, block.place and block.place._replace(name=""), []))
            write(_label(block.place))
        if is_recognised and not follows_recognised:
            write(RECOGNISED, "\n")
        start = length
        write(clean_text(block.markdown))
        box = block.box and Box(*(round(edge, 4) for edge in block.box))
        outline[-1].spans.append(Span(start, length, block.level, block.origin, box))
        before = block
    return "".join(pieces), outline


def _label(place: Place | None) -> str:
    if place is None:
        return ""
    name = json.dumps(clean_text(place.name), ensure_ascii=False) if place.name else place.number
    return f"[{place.kind.capitalize()} {name}{', hidden' if place.hidden else ''}]\n"


def blocks_of(text: str, outline: list[Section]) -> Iterator[Block]:
    """Text without an outline, such as one that was redacted, is one block."""
    if text and not outline:
        yield Block(text)
    headings: list[Block] = []
    for section in outline:
        place = section.place and section.place._replace(name=_name_at(text, section))
        for span in section.spans:
            block = Block(text[span.start : span.end], place, span.box, span.level, span.origin)
            if block.level:
                headings = [each for each in headings if each.level < block.level]
            yield replace(block, headings=tuple(_title_of(each) for each in headings))
            if block.level:
                headings.append(block)


def _title_of(heading: Block) -> str:
    return heading.markdown.lstrip("#\n ").partition("\n")[0]


def _name_at(text: str, section: Section) -> str:
    label = text[section.start : section.spans[0].start]
    return json.JSONDecoder().raw_decode(label, label.index('"'))[0] if '"' in label else ""
