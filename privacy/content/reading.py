"""Staff read a conversation. That is audited, for every author that it shows."""

from typing import Any

from django.db import transaction

from conversations.models import Conversation, Message
from conversations.serializers import MessageSerializer
from privacy.audit import Action, Actor

MESSAGES_PER_PAGE = 200


@transaction.atomic
def read_conversation(actor: Actor, conversation: Conversation, after: int = 0) -> tuple[str, list[Any]]:
    """The title, and one page of the messages of all branches, from the position `after`."""
    later = Message.with_tasks.filter(conversation=conversation, position__gt=after).order_by("position")
    messages = list(later.select_related("session", "author")[:MESSAGES_PER_PAGE])
    for author in {conversation.title_author_id, *(message.author_id for message in messages)} - {None}:
        actor.record(Action.READ, author, conversation=str(conversation.pk))
    return conversation.title_for(None), list(MessageSerializer(messages, many=True).data)
