"""The conversation's part when a reply ends or waits."""

from typing import Any
from uuid import UUID

from django.db import connection

from conversations import events
from conversations.models import Conversation, Member, Message
from conversations.prose import prose_of
from conversations.search import search_key


def lock_conversation_of(reply: UUID) -> None:
    if connection.features.has_select_for_update:  # otherwise the transaction has locked everything
        conversation = Message.with_tasks.filter(pk=reply).values("conversation")
        list(
            Conversation.objects.select_for_update(no_key=True).filter(pk__in=conversation).values_list("pk")
        )


def reply_ended(reply: UUID, parts: list[dict[str, Any]]) -> None:
    Message.objects.filter(pk=reply).update(text_key=search_key(prose_of(parts)))
    call_attention(reply)


def call_attention(reply: UUID) -> None:
    conversation = Message.objects.filter(pk=reply).values_list("conversation", flat=True).get()
    Member.objects.filter(conversation=conversation).update(unread=True)
    events.conversation_changed(conversation)
