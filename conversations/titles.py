"""A title is somebody's words: whoever typed it, or wrote the message that it was made from."""

import textwrap
from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from conversations import events
from conversations.models import Conversation, Message, text_of
from conversations.search import search_key
from conversations.sources.records import sources_removed
from plumbing.journal.decisions import decision

FIRST_WORDS_CHARACTERS = 60


def set_title(conversation: Conversation, title: str, author: UUID | None, *, typed: bool = False) -> None:
    if conversation.title and not title:
        title_deleted.record(conversation=conversation.pk)
    conversation.title, conversation.title_key = title, search_key(title)
    conversation.title_author_id = author if title else None
    conversation.title_typed = typed
    conversation.save(update_fields=["title", "title_key", "title_author", "title_typed"])


def first_words(message: Message) -> str:
    names = ", ".join(part.get("filename", "") for part in message.parts if part["type"] == "file")
    return shorten(text_of(message.parts).strip() or names)


def shorten(text: str) -> str:
    start = " ".join(text.lstrip()[: FIRST_WORDS_CHARACTERS * 4].split())
    first, *rest = textwrap.wrap(start, FIRST_WORDS_CHARACTERS) or [""]
    return first + "…" * bool(rest)


def title_after(conversation: Conversation, message: Message) -> None:
    set_title(conversation, first_words(message), message.author_id)


def may_come_from(conversation: Conversation, messages: Collection[UUID]) -> bool:
    """A model makes a title from a version of the opening question, in words of its own."""
    if not conversation.title:
        return False
    questions = conversation.messages.filter(role=Message.Role.USER).order_by("position")
    suspects = questions.filter(pk__in=messages, author=conversation.title_author_id)
    opening = Q(parent=None) | Q(pk__in=questions.values("pk")[:1])
    if not conversation.title_typed and suspects.filter(opening).exists():
        return True
    return any(first_words(each) == conversation.title for each in suspects.only("parts", "conversation"))


def clear_title(conversation: Conversation) -> None:
    """It is never made afresh from what remains, which may say as much as what was deleted."""
    set_title(conversation, "", None)
    sources_removed([conversation.pk])
    events.conversation_changed(conversation.pk)


@decision("title_deleted")
def title_deleted(conversation: UUID) -> None:
    if found := Conversation.objects.filter(pk=conversation).first():
        clear_title(found)
