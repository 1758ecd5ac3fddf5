"""The message tree. It only grows, and whoever adds to it holds the conversation's lock."""

from typing import Any
from uuid import UUID

from django.db.models import Max, Q
from django.utils import timezone

from conversations.models import Member, Message, text_of
from conversations.search import search_key


def append(member: Member, role: str, parent: UUID | None, **fields: Any) -> Message:
    last = member.conversation.messages.aggregate(last=Max("position"))["last"] or 0
    message = Message(
        conversation=member.conversation,
        author=member.user,
        role=role,
        parent_id=parent,
        position=last + 1,
        **fields,
    )
    message.text_key = search_key(text_of(message.parts))
    message.save(force_insert=True)
    return message


def move_on(member: Member, start: UUID | None, end: Message) -> None:
    """Takes the member to the new end of a branch, along with everyone who stood at its start."""
    members = member.conversation.members
    members.filter(Q(pk=member.pk) | Q(current=start) | Q(current=None)).update(current=end)
    members.update(updated_at=timezone.now())


def ancestors(message: Message) -> list[Message]:
    """The branch that leads to a message, oldest first."""
    earlier = Message.objects.filter(conversation=message.conversation_id, position__lt=message.position)
    parents = dict(earlier.values_list("pk", "parent"))
    branch, step = [], message.parent_id
    while step in parents:
        branch.append(step)
        step = parents[step]
    found = earlier.only("role", "parts", "author").in_bulk(branch)
    return [found[pk] for pk in reversed(branch) if pk in found]
