"""What the members' open tabs are told. Events go out after the commit."""

import json
from uuid import UUID

from django.dispatch import Signal

from conversations.models import Member, Message
from conversations.serializers import MessageSerializer
from streams.events import send_event

EVENT_PARTS_BYTES = 64 * 2**10

# For the apps above this one. It is sent with the `conversation`, in the transaction, before its words go.
deleting_words = Signal()


def members_of(conversation: UUID) -> list[UUID]:
    return list(Member.objects.filter(conversation=conversation).values_list("user", flat=True))


def conversation_changed(conversation: UUID, users: list[UUID] | None = None) -> None:
    """Carries no state: each member's view differs, and a fetch cannot arrive out of order."""
    send_event(users or members_of(conversation), "conversation.changed", conversation=conversation)


def conversation_removed(conversation: UUID, users: list[UUID]) -> None:
    send_event(users, "conversation.removed", conversation=conversation)


def messages_changed(conversation: UUID) -> None:
    """Messages that tabs may be showing were erased or withheld, so they must load them afresh."""
    send_event(members_of(conversation), "messages.changed", conversation=conversation)


def messages_created(*messages: Message) -> None:
    conversation = messages[0].conversation_id
    users = members_of(conversation)
    for body in MessageSerializer(messages, many=True).data:
        if len(json.dumps(body["parts"])) > EVENT_PARTS_BYTES:
            body["parts"] = None
        send_event(users, "message.created", conversation=conversation, message=body)
    conversation_changed(conversation, users)
