"""Staff search everyone's words for a name. That is audited, for every author that it shows."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts import restriction
from assistant.models import ToolRun
from conversations.models import Attachment, Conversation, Message
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from streams import log
from streams.models import UNFINISHED

MOST_HITS = 200
SHORTEST_NAME, LONGEST_NAME = 2, 200
CONTEXT_CHARACTERS = 80


@dataclass(frozen=True)
class Hit:
    conversation: UUID
    message: UUID | None  # None for a title
    author: UUID | None
    excerpt: str
    after: int = 0  # where `read_conversation` should begin, to show it


def search_name(actor: Actor, name: str, skip: int = 0) -> list[Hit]:
    """One page of hits. The name itself is not recorded, or the audit trail would keep what is erased."""
    key = " ".join(_caseless(name).split())
    if not SHORTEST_NAME <= len(key) <= LONGEST_NAME:
        raise PrivacyError(f"A name to search for has {SHORTEST_NAME} to {LONGEST_NAME} characters.")
    hits = list(islice(_hits(key), skip, skip + MOST_HITS))
    with transaction.atomic():
        actor.record(Action.SEARCH, hits=len(hits))
        for author, conversation in {(hit.author, hit.conversation) for hit in hits}:
            actor.record(Action.READ, author, conversation=str(conversation))
    return hits


def _hits(key: str) -> Iterator[Hit]:
    """Reads every part, since a name can be in reasoning, a tool's result or a file, which no index holds."""
    titles = Conversation.objects.exclude(restriction.withheld("title_author")).order_by("pk")
    for conversation, author, title in titles.values_list("pk", "title_author", "title").iterator():
        if excerpt := _excerpt(title, key):
            yield Hit(conversation, None, author, excerpt)
    messages = Message.with_tasks.exclude(restriction.withheld("author")).order_by("conversation", "position")
    rows = messages.values_list("conversation", "pk", "author", "position", "parts", "session__status")
    for conversation, message, author, position, parts, status in rows.iterator(200):
        parts = log.fold(message).parts if status in UNFINISHED else parts
        text = " ".join(_strings([parts, _late_results(message, parts)]))
        if excerpt := _excerpt(text, key) or _in_files(message, parts, key):
            yield Hit(conversation, message, author, excerpt, max(position - 2, 0))


def _late_results(message: UUID, parts: list[Any]) -> list[Any]:
    """A call that the reply gave up on shows as an error. What it returned later is only in its run."""
    if any(part.get("state") == "output-error" for part in parts):
        return list(ToolRun.objects.filter(reply=message).values_list("result", flat=True))
    return []


def _in_files(message: UUID, parts: list[Any], key: str) -> str:
    if any(part["type"] == "file" for part in parts):
        for name, text in Attachment.objects.filter(message=message).values_list("name", "text"):
            if excerpt := _excerpt(text, key):
                return f"{name}: {excerpt}"
    return ""


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for name, item in value.items() if name not in ("type", "state", "id")])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _excerpt(text: str, key: str) -> str:
    text = " ".join(text.split())
    folded = _caseless(text)
    if (found := folded.find(key)) < 0:
        return ""
    shown = text if abs(len(folded) - len(text)) < CONTEXT_CHARACTERS // 2 else folded
    return shown[max(found - CONTEXT_CHARACTERS, 0) : found + len(key) + CONTEXT_CHARACTERS]
