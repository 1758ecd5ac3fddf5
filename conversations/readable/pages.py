"""A user's conversations in their export, one to a page. Only their own messages and replies are there."""

from collections.abc import Generator, Iterator, Mapping
from pathlib import PurePosixPath
from typing import cast
from uuid import UUID

from django.utils.html import format_html, format_html_join

from conversations.models import Conversation, Message
from conversations.readable.messages import render_parts, status_note
from conversations.sources.resolving import drawn_from_deleted
from plumbing.privacy_registry import Page, Personal, Row, registry
from plumbing.readable import in_words

DELETED = "A message was deleted here."


def pages(user: UUID, files: Mapping[str, str]) -> Generator[Page, None, None]:
    for conversation in list(cast(Personal, registry[Conversation]).export(user, "created_at", "pk")):
        yield Page(_title(conversation), conversation["created_at"], _body(conversation, user, files))


def _title(conversation: Row) -> str:
    if conversation["title"]:
        return str(conversation["title"])
    return "A shared conversation" if conversation["ever_shared"] else "A conversation without a title"


def _body(conversation: Row, user: UUID, files: Mapping[str, str]) -> Generator[str, None, None]:
    if conversation["temporary"]:
        yield _note("This is a temporary chat.")
    if conversation["ever_shared"]:
        yield _note("This conversation is or was shared. What other people wrote in it is left out.")
    thread = _Thread()
    marked = drawn_from_deleted(Message.with_tasks.filter(conversation=conversation["id"], author=user))
    for message in cast(Personal, registry[Message]).export(
        user, "position", conversation=conversation["id"]
    ):
        yield from map(_note, thread.notes_before(message))
        yield _article(message, files)
        if message["id"] in marked:
            yield _note("This reply drew on a source that has been deleted.")
        if message["removed_after"]:
            yield _note(DELETED)
    if not thread.seen:
        yield _note("It holds no message of yours.")


class _Thread:
    """Says where a message belongs, if it does not simply follow the one above it."""

    def __init__(self) -> None:
        self.seen: set[UUID] = set()
        self._first_below: dict[UUID | None, UUID] = {}
        self._previous: UUID | None = None

    def notes_before(self, message: Row) -> Iterator[str]:
        if message["caller"]:
            return
        pk, parent = message["id"], message["parent"]
        first = self._first_below.setdefault(parent, pk)
        if message["removed_before"]:
            yield DELETED
        elif first != pk:
            yield format_html(
                'The next message is another version of <a href="#{}">an earlier one</a>.', first
            )
        elif parent and parent not in self.seen:
            yield "Someone else wrote here."
        elif parent and parent != self._previous:
            yield format_html('The next message follows <a href="#{}">an earlier one</a>.', parent)
        self.seen.add(pk)
        self._previous = pk


def _article(message: Row, files: Mapping[str, str]) -> str:
    parts = render_parts(
        message["parts"], message["role"], lambda part: files.get(PurePosixPath(part["url"]).name, "")
    )
    notes = (message["metadata"].get("heading", ""), status_note(message["session__status"]))
    return format_html(
        '<article class="{}" id="{}"><header><b>{}</b> {}</header>{}{}</article>\n',
        message["role"],
        message["id"],
        _speaker(message),
        in_words(message["created_at"]),
        parts,
        format_html_join("", "{}", ((_note(note),) for note in notes if note)),
    )


def _speaker(message: Row) -> str:
    if message["role"] == Message.Role.USER:
        return "You"
    who = "The model's helper" if message["caller"] else "The model"
    return f"{who} ({model})" if (model := message["metadata"].get("model")) else who


def _note(text: str) -> str:
    return format_html('<p class="aside">{}</p>\n', text)
