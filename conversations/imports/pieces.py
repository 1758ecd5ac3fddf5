"""Turns a conversation into rows, in pieces that are quick to write. All slow work is done here, unlocked."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from conversations.imports.arranging import IN_PLACE_OF_FILES, current_branch
from conversations.imports.chat import Chat, Node
from conversations.imports.destination import Destination
from conversations.imports.originals import is_here
from conversations.models import TITLE_CHARACTERS, Message, text_of
from conversations.prose import prose_of
from conversations.search import search_key
from conversations.titles import shorten

# A weight of 1 is about the time that it takes to write a short message.
BATCH_WEIGHT = 35  # on SQLite, every live reply waits for a batch
PIECE_WEIGHT = 15
CHARACTERS_PER_WEIGHT = 2000
MODEL_CHARACTERS = 200
COPY_MARK = " (copy)"


@dataclass
class Target:
    """The conversation that a chat goes into."""

    chat: Chat
    pk: UUID
    is_here: bool  # as the original, so that nothing is to be written
    title: str
    began: datetime
    ended: datetime
    branch: set[UUID]
    is_copy: bool
    is_skipped: bool = False


@dataclass
class Piece:
    target: Target
    is_first: bool = False
    weight: int = PIECE_WEIGHT
    messages: list[Message] = field(default_factory=list)


def pieces_of(chat: Chat, destination: Destination, user: User) -> Iterator[Piece]:
    piece = Piece(target := _target(chat, destination, user), is_first=True)
    piece.weight += len(chat.key) // CHARACTERS_PER_WEIGHT
    nodes, chat.nodes = chat.nodes, []  # or they would stay in memory while the next one is parsed
    for node in nodes:
        if piece.weight >= BATCH_WEIGHT:
            yield piece
            piece = Piece(target)
        piece.messages.append(_message(node, target.pk, user))
        piece.weight += 1 + _characters(node) // CHARACTERS_PER_WEIGHT
    yield piece


def _characters(node: Node) -> int:
    """All that it holds, since the weight also bounds a batch's memory."""
    return len(node.key) + len(node.model) + sum(len(value) for part in node.parts for value in part.values())


def _target(chat: Chat, destination: Destination, user: User) -> Target:
    times = _fill_in_times(chat)
    opening = next((node for node in chat.nodes if node.role == "user"), chat.nodes[0])
    title = chat.title or ("" if chat.has_gaps else shorten(_opening_words(opening)))
    if destination.is_copy:
        title = title[: TITLE_CHARACTERS - len(COPY_MARK)] + COPY_MARK
    branch = {uuid.uuid5(destination.pk, key) for key in current_branch(chat)}
    return Target(
        chat, destination.pk, is_here(chat, user), title, times[0], max(times), branch, destination.is_copy
    )


def _opening_words(node: Node) -> str:
    text = text_of(node.parts)
    return ", ".join(file.name for file in node.files if file.name) if text == IN_PLACE_OF_FILES else text


def _fill_in_times(chat: Chat) -> list[datetime]:
    """The conversation's comes first. None is in the future, where retention would never reach it."""
    now = timezone.now()
    times = [min(now, chat.time or next((node.time for node in chat.nodes if node.time), now))]
    for node in chat.nodes:
        node.time = min(now, node.time or times[-1])
        times.append(node.time)
    return times


def _message(node: Node, conversation: UUID, user: User) -> Message:
    is_reply = node.role == Message.Role.ASSISTANT
    return Message(
        pk=uuid.uuid5(conversation, node.key),
        parent_id=uuid.uuid5(conversation, node.parent) if node.parent else None,
        conversation_id=conversation,
        author_id=user.pk,
        role=node.role,
        parts=_as_reply(node.parts) if is_reply else _as_question(node.parts),
        metadata={"model": node.model[:MODEL_CHARACTERS]} if is_reply and node.model else {},
        text_key=search_key(prose_of(node.parts)),
        removed_before=node.removed_before or None,
        removed_after=node.removed_after or None,
        created_at=node.time or timezone.now(),
    )


def _as_question(parts: list[dict[str, str]]) -> list[dict[str, Any]]:
    """One text, since the page and a model would get several with nothing between them."""
    return [{"type": "text", "text": "\n\n".join(part["text"] for part in parts)}]


def _as_reply(parts: list[dict[str, str]]) -> list[dict[str, Any]]:
    """A text ends its step, since a model is given the texts of one step with nothing between them."""
    steps: list[dict[str, Any]] = []
    for part in parts:
        if "text" in part:
            if not steps or steps[-1]["type"] == "text":
                steps.append({"type": "step-start"})
            steps.append(part | {"state": "done"})
    sources = {part["sourceId"]: part for part in parts if "sourceId" in part}
    # An id must hold no name or address, since a redaction leaves ids alone.
    return [*steps, *(part | {"sourceId": str(number)} for number, part in enumerate(sources.values(), 1))]
