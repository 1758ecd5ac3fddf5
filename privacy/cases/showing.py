"""An item as people read it. The officer's page and the person's copy show the same text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.html import strip_tags
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from conversations.models import Attachment, Conversation, Message, Summary
from conversations.readable.markdown import render_markdown
from privacy.cases.items import Item, Piece
from privacy.cases.names import Span, merged
from privacy.cases.texts import Find, Text, named_places, spans_by_text

LONGEST_WHOLE_TEXT = 50_000
LONGEST_OPEN_TEXT = 1200  # the officer unfolds a longer one
CHARACTERS_AROUND = 200
MOST_PASSAGES = 200
END_OF_RECORD = re.compile(r"[\n{}]|\\n")
NEXT_CELL = re.compile(r"</t[dh]>\s*<t[dh][^>]*>")
LINK = re.compile(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>')

Marked = list[tuple[str, bool]]  # runs of text, each with whether it is a name


@dataclass(frozen=True)
class Block:
    label: str  # empty for the item's own words
    text: str
    spans: list[Span]
    is_whole: bool  # or else only the passages around the names are shown
    is_file_name: bool = False

    @property
    def is_long(self) -> bool:
        return len(self.text) > LONGEST_OPEN_TEXT

    @property
    def marked(self) -> Marked:
        return self._marked([(0, len(self.text))])

    @property
    def as_markdown(self) -> str:
        return render_markdown(self.text)

    @property
    def passages(self) -> Marked:
        windows = merged(map(self._line_around, self.spans)) or [(0, CHARACTERS_AROUND)]
        return self._marked(windows[:MOST_PASSAGES])

    def without_markdown(self, find: Find) -> "Block":
        """For passages, since a line that is cut out of a table or an emphasis cannot be rendered."""
        marked_up = LINK.sub(r"\2 (\1)", NEXT_CELL.sub(" · ", self.as_markdown))
        text = html.unescape(strip_tags(marked_up)).strip()
        spans = find(text)
        return Block(self.label, text, spans, is_whole=False) if spans or not self.spans else self

    def _line_around(self, span: Span) -> Span:
        """No further, since the next line of a list, or the next record, is about someone else."""
        start, end = span
        before = END_OF_RECORD.split(self.text[max(start - CHARACTERS_AROUND, 0) : start])[-1]
        after = END_OF_RECORD.split(self.text[end : end + CHARACTERS_AROUND])[0]
        return start - len(before), end + len(after)

    def _marked(self, windows: list[Span]) -> Marked:
        runs, spans, at = [], self.spans[::-1], 0
        for start, end in windows:
            runs.append(("… " if start > at else "", False))
            at = start
            while spans and spans[-1][0] < end:
                first, last = spans.pop()
                runs += [(self.text[at:first], False), (self.text[first:last], True)]
                at = last
            runs.append((self.text[at:end] + (" …\n" if end < len(self.text) else ""), False))
            at = end
        return runs


@dataclass(frozen=True)
class Shown:
    what: str
    at: datetime | None
    blocks: list[Block]
    is_markdown: bool
    has_files: bool


def show(item: Item, find: Find) -> Shown:
    row = item.root.row
    blocks = {block.text: block for piece in item.pieces[::-1] for block in _blocks(item, piece, find)}
    at = getattr(row, "created_at", None)
    return Shown(
        what=_what(item.root),
        at=at if isinstance(at, datetime) else None,
        blocks=sorted(blocks.values(), key=lambda block: bool(block.label)),
        is_markdown=isinstance(row, Message) and row.role == Message.Role.ASSISTANT,
        has_files=any(isinstance(piece.row, Attachment) and piece.row.file for piece in item.pieces),
    )


def _what(root: Piece) -> str:
    if isinstance(root.row, Message):
        return _("Message") if root.row.role == Message.Role.USER else _("Reply of an AI model")
    kinds = {Conversation: _("Title"), Summary: _("Summary by an AI model"), Attachment: _("Unsent file")}
    return kinds.get(root.rule.model, str(root.rule))


def _blocks(item: Item, piece: Piece, find: Find) -> Iterator[Block]:
    """Of a file or a tool's result, only the lines with a name are shown. The rest may be about others."""
    spans = spans_by_text(named_places(piece.texts, find))
    for text in piece.texts:
        label, found = _label(piece, text), spans.get((text.field, text.number), [])
        is_own = piece is item.root and _is_own(piece, text)
        is_file_name = not is_own and isinstance(piece.row, Attachment) and text.field == "name"
        if is_own or found or is_file_name:
            label = "" if is_own and _is_prose(piece) else label
            yield Block(label, text.value, found, _fits(text, is_own), is_file_name)


def _is_prose(piece: Piece) -> bool:
    return isinstance(piece.row, Message | Conversation | Summary)


def _fits(text: Text, is_own: bool) -> bool:
    if is_own:
        return len(text.value) <= LONGEST_WHOLE_TEXT
    return len(text.value) <= CHARACTERS_AROUND and not END_OF_RECORD.search(text.value)


def _is_own(piece: Piece, text: Text) -> bool:
    if isinstance(piece.row, Message):
        return text.path[2:] == ("text",) and piece.row.parts[text.path[1]]["type"] == "text"
    return len(text.path) == 1 and not (isinstance(piece.row, Attachment) and text.field == "text")


def _label(piece: Piece, text: Text) -> str:
    if isinstance(piece.row, Attachment):
        return _("Name of a file") if text.field == "name" else _("In the file “%s”") % piece.row.name
    if not isinstance(piece.row, Message):
        field = piece.rule.model._meta.get_field(text.field)
        return str(piece.rule) if piece.rule.part_of else capfirst(str(field.verbose_name))  # type: ignore[union-attr]
    kinds = {"reasoning": _("The model's reasoning"), "file": _("Name of a file"), "text": _("A sub-agent")}
    part = piece.row.parts[text.path[1]]
    return kinds.get(part["type"], _("A tool that the model used") if "toolCallId" in part else _("A source"))
