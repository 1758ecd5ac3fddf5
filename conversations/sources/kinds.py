"""The kinds of source. Each says which of its kind exist, who may read them, and what their text is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts import restriction
from conversations.models import Conversation, Member, Message
from conversations.prose import prose_of

MESSAGE, TITLE = "message", "title"
# These three are on record, but no reply refers to their text.
INSTRUCTIONS = "instructions"
SHARED_INSTRUCTIONS = "shared_instructions"  # the only kind that needs no warning before sharing
BEFORE_IMPORT = "imported"  # an imported reply may have drawn on conversations that did not come with it
MESSAGES_AT_ONCE = 10

# The rows that hold instructions, which their app adds. A source's id is the key of one.
instruction_homes: list[QuerySet[Any]] = []


@dataclass(frozen=True)
class Kind:
    existing: Callable[[], QuerySet[Any]]
    readable_by: Callable[[UUID], Q]
    texts: Callable[[QuerySet[Any]], Iterator[tuple[UUID, str]]]


def _has_members(conversation: str) -> Exists:
    """One without any is out of everyone's reach, and counts as deleted."""
    return Exists(Member.objects.filter(conversation=OuterRef(conversation)))


def _message_texts(messages: QuerySet[Message]) -> Iterator[tuple[UUID, str]]:
    for pk, parts in messages.values_list("pk", "parts").iterator(MESSAGES_AT_ONCE):
        yield pk, prose_of(parts)


def _titles(conversations: QuerySet[Conversation]) -> Iterator[tuple[UUID, str]]:
    for pk, title in conversations.values_list("pk", "title"):
        yield pk, title or "Untitled conversation"


KINDS = {
    MESSAGE: Kind(
        existing=lambda: Message.objects.filter(_has_members("conversation")),
        readable_by=lambda user: (
            Q(conversation__members__user=user) & restriction.readable("author", by=user)
        ),
        texts=_message_texts,
    ),
    TITLE: Kind(
        existing=lambda: Conversation.objects.filter(_has_members("pk")),
        readable_by=lambda user: (
            Q(members__user=user) & (restriction.readable("title_author", by=user) | Q(title_author=None))
        ),
        texts=_titles,
    ),
}
