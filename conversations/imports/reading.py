"""From a file to its conversations, one at a time. The same file always gives the same sequence."""

import contextlib
from collections.abc import Iterator
from typing import IO

from conversations.imports import formats, limits
from conversations.imports.arranging import arrange
from conversations.imports.chat import Chat, TooManyParts
from conversations.imports.contents import Contents
from conversations.imports.formats import steadychat
from conversations.imports.formats.fields import Damaged, Record
from conversations.imports.owners import accepted_owners, owner_of
from conversations.imports.rows import Rows
from conversations.imports.splitting import Item, split
from conversations.imports.summary import ImportRefused, Reason, Skipped
from conversations.imports.unpacking import Document, Unpacker, Unreadable
from conversations.models import TITLE_CHARACTERS
from plumbing.text import clean_text

NOT_AN_EXPORT = (
    "This file holds no conversations from ChatGPT, Claude, Open WebUI or Steadychat. "
    "Use the export's ZIP file, or the JSON file inside it."
)
ROWS_SHARE = 0.2  # of the time that a personal export takes, sorting its rows is about this much


class Reader:
    def __init__(self, file: IO[bytes], owner: str = "") -> None:
        """With an `owner`, it takes that person's chats from an export of several people's."""
        self._file = file
        self._owner = owner
        self._accepted: set[str] = set()
        self._rows = Rows()
        # It outlasts the reading, so its user closes it. A ZIP does not say whose each of its files is.
        self.contents = Contents(None if owner else file)
        self._read = self._rows_done = 0.0

    @property
    def percent(self) -> int:
        done = self._read
        if self._rows.count:
            done = ROWS_SHARE * done + (1 - ROWS_SHARE) * self._rows_done / self._rows.count
        return min(99, int(100 * done))

    def __iter__(self) -> Iterator[Chat | Skipped]:
        found = None
        with contextlib.closing(self._rows):
            for found in self._everything():
                yield Skipped(tidy(found.name), found.reason) if isinstance(found, Skipped) else found
        if found is None:
            raise ImportRefused("unsupported", NOT_AN_EXPORT)

    def _everything(self) -> Iterator[Chat | Skipped]:
        self._accepted = accepted_owners(self._file, self._owner)
        self._file.seek(0)
        for document in Unpacker(self._note_progress).documents(self._file):
            try:
                yield from [document] if isinstance(document, Skipped) else self._in_document(document)
            except Unreadable:
                yield Skipped(document.name, Reason.UNREADABLE)
        for key, rows, count in self._rows.conversations():
            self._rows_done += count
            yield _from_rows(key, rows)

    def _note_progress(self, fraction: float) -> None:
        self._read = fraction

    def _in_document(self, document: Document) -> Iterator[Chat | Skipped]:
        """An export has other JSON files too, so an unknown object counts only beside a conversation."""
        held: list[Chat | Skipped] = []
        is_ours = False
        for number, item in enumerate(split(document.chunks, self.contents.keep_image), 1):
            found, is_known = self._read_item(item, f"{document.name} #{number}".strip())
            held += [found] if found else []
            is_ours |= is_known
            if is_ours:
                yield from held
                held.clear()
            elif number == limits.STRANGERS:
                return

    def _read_item(self, item: Item, place: str) -> tuple[Chat | Skipped | None, bool]:
        """Also says whether it is of a known kind. The parsed object is large, and goes on return."""
        if isinstance(parsed := item.parse(), Reason):
            return Skipped(item.title() or place, parsed), item.seems_a_conversation()
        steadychat.refuse_newer(parsed)
        if not self._owner and self._rows.take(parsed, item):
            return None, True
        if not self._owner and steadychat.is_attachment(parsed):
            self.contents.keep_row(parsed)
            return None, True
        item.raw.clear()
        found = _translated(parsed, place)
        if found and owner_of(parsed)[1] not in self._accepted:
            return Skipped("", Reason.OTHER_OWNER), True
        return found or Skipped(_title(parsed) or place, Reason.DAMAGED), bool(found)


def _from_rows(key: str, rows: list[Record] | Reason) -> Chat | Skipped:
    if isinstance(rows, Reason):
        return Skipped(key, rows)
    with contextlib.suppress(Damaged):
        if found := _translated(steadychat.from_rows(key, rows), key):
            return found
    return Skipped(key, Reason.DAMAGED)


def _translated(item: Record, place: str) -> Chat | Skipped | None:
    try:
        if not (chat := formats.translate(item)):
            return None
    except Damaged:
        return Skipped(_title(item) or place, Reason.DAMAGED)
    except TooManyParts:
        return Skipped(_title(item) or place, Reason.LARGE)
    arrange(chat)
    chat.title = tidy(chat.title)
    return chat if chat.nodes else Skipped(chat.title or place, Reason.EMPTY)


def _title(item: Record) -> str:
    """Cut short at once, since many may be held."""
    return tidy(title) if isinstance(title := item.get("title") or item.get("name"), str) else ""


def tidy(title: str) -> str:
    return " ".join(clean_text(title.strip()[:TITLE_CHARACTERS]).split())
