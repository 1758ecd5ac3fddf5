"""A title is somebody's words: whoever typed it, or wrote the message that it was made from."""

import textwrap
from uuid import UUID

from accounts import restriction
from conversations import events
from conversations.models import Conversation, Message, text_of
from conversations.search import search_key

FIRST_WORDS_CHARACTERS = 60


def set_title(conversation: Conversation, title: str, author: UUID | None) -> None:
    conversation.title, conversation.title_key = title, search_key(title)
    conversation.title_author_id = author if title else None
    conversation.save(update_fields=["title", "title_key", "title_author"])


def first_words(message: Message) -> str:
    names = ", ".join(part.get("filename", "") for part in message.parts if part["type"] == "file")
    return shorten(text_of(message.parts).strip() or names)


def shorten(text: str) -> str:
    start = " ".join(text.lstrip()[: FIRST_WORDS_CHARACTERS * 4].split())
    first, *rest = textwrap.wrap(start, FIRST_WORDS_CHARACTERS) or [""]
    return first + "…" * bool(rest)


def title_after(conversation: Conversation, message: Message) -> None:
    set_title(conversation, first_words(message), message.author_id)


def replace_title(conversation: Conversation, *, without: UUID | None = None) -> None:
    """Titles it after its earliest message that is left, by anyone but `without`."""
    questions = conversation.messages.filter(restriction.usable("author"), role=Message.Role.USER)
    if earliest := questions.exclude(author=without).order_by("position").first():
        title_after(conversation, earliest)
    else:
        set_title(conversation, "", None)
    events.conversation_changed(conversation.pk)
