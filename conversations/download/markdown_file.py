"""The member's current branch, for a person to read."""

import re
from typing import Any
from uuid import UUID

from django.utils.translation import gettext

from conversations import tree
from conversations.download.document import Document
from conversations.models import Member, Message
from conversations.prose import file_names, prose_of
from streams.models import Status

MARKUP = re.compile(r"[\\`*_\[\]<>#&~$]")
FENCE = re.compile(r"^( {0,3})(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)


class MarkdownFile(Document):
    extension = "md"
    media_type = "text/markdown; charset=utf-8"

    def __init__(self, member: Member) -> None:
        """Translates now, since entries are written on a thread that does not know the language."""
        super().__init__(member)
        self._assistant = gettext("Assistant")
        self._withheld = gettext("This message is withheld.")
        self._unfinished = gettext("This reply was not finished.")
        self._gap = gettext("A message was deleted here.")
        self._source_deleted = gettext("This reply drew on a source that has been deleted.")
        self._attached = gettext("Attached: %(name)s")

    def message_ids(self) -> list[UUID]:
        return tree.branch_to(self.member.current) if self.member.current else []

    def opening(self) -> str:
        return f"# {_literal(self.title) or gettext('Conversation')}\n"

    def entry(self, message: dict[str, Any]) -> str:
        speaker = message["author"]["username"] if message["role"] == Message.Role.USER else self._assistant
        text = _with_fence_closed(prose_of(message["parts"], message["metadata"].get("heading", "")))
        blocks = [f"## {_literal(speaker)}", text, *(f"*{_literal(note)}*" for note in self._notes(message))]
        if message["removed_before"]:
            blocks.insert(0, f"*{_literal(self._gap)}*")
        return "".join(f"\n{block}\n" for block in blocks if block)

    def _notes(self, message: dict[str, Any]) -> list[str]:
        if message["metadata"].get("withheld"):
            return [self._withheld]
        notes = [self._attached % {"name": name} for name in file_names(message["parts"])]
        if message["source_deleted"]:
            notes.append(self._source_deleted)
        return notes if message["status"] == Status.COMPLETE else [*notes, self._unfinished]


def _literal(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _with_fence_closed(text: str) -> str:
    """A reply that was stopped inside a listing would turn the rest of the file into code."""
    indent = opened = ""
    for before, fence, after in FENCE.findall(text):
        if not opened:
            indent, opened = before, fence
        elif fence.startswith(opened) and not after.strip():
            opened = ""
    return f"{text}\n{indent}{opened}" if opened else text
