"""The message tree. Whoever changes it holds the conversation's lock."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import Max, Min, Q
from django.utils import timezone

from conversations import events
from conversations.models import Conversation, Link, Member, Message
from conversations.prose import prose_of
from conversations.search import search_key
from streams import actions as streams
from streams.models import StreamSession


def append(member: Member, role: str, parent: UUID | None, **fields: Any) -> Message:
    message = Message(
        conversation=member.conversation,
        author=member.user,
        role=role,
        parent_id=parent,
        position=_next_position(member.conversation_id),
        **fields,
    )
    message.text_key = search_key(prose_of(message.parts))
    message.save(force_insert=True)
    return message


def append_task(caller: Message, pk: UUID) -> None:
    """A sub-agent's reply. It has a position, but no place in the tree."""
    same = {name: getattr(caller, name) for name in ("conversation_id", "author_id", "role", "model")}
    Message.with_tasks.create(pk=pk, caller=caller, position=_next_position(caller.conversation_id), **same)


def _next_position(conversation: UUID) -> int:
    messages = Message.with_tasks.filter(conversation=conversation)
    return int(messages.aggregate(last=Max("position", default=0))["last"]) + 1


def depth_of(reply: Message) -> int:
    """How many callers are above it."""
    return 1 + depth_of(reply.caller) if reply.caller else 0


def move_on(member: Member, start: UUID | None, end: Message) -> None:
    """Takes the member to the new end of a branch, along with everyone who stood at its start."""
    members = member.conversation.members
    members.filter(Q(pk=member.pk) | Q(current=start) | Q(current=None)).update(current=end)
    members.update(updated_at=timezone.now())


def remove(conversation: Conversation, doomed: Collection[UUID]) -> None:
    """Deletes messages. Whatever hung from one of them moves up to its nearest ancestor that stays."""
    if not doomed:
        return
    streams.before_deleting(StreamSession.objects.filter(pk__in=doomed))
    # Not through the conversation, whose index SQLite would scan.
    going = Message.with_tasks.filter(pk__in=doomed)
    stand_in: dict[UUID | None, UUID | None] = {}
    for message, parent in going.order_by("position").values_list("pk", "parent"):
        stand_in[message] = stand_in.get(parent, parent)
    staying = Message.objects.exclude(pk__in=doomed)
    for child, parent in staying.filter(parent__in=doomed).values_list("pk", "parent"):
        staying.filter(pk=child).update(parent=stand_in[parent])
    for member in conversation.members.filter(current__in=doomed):
        latest = staying.filter(conversation=conversation).order_by("-position").values_list("pk", flat=True)
        member.current_id = stand_in[member.current_id] or latest.first()
        member.save(update_fields=["current"])
    for link in conversation.links.filter(message__in=doomed):
        _move_link(link, stand_in[link.message_id])
    earliest = going.aggregate(position=Min("position", default=0))["position"]
    conversation.summaries.filter(last__position__gte=earliest).delete()
    going.only("pk").delete()
    events.messages_changed(conversation.pk)


def _move_link(link: Link, ancestor: UUID | None) -> None:
    """Never to another branch, as a member may be moved: its creator did not choose to show that."""
    if ancestor:
        Link.objects.filter(pk=link.pk).update(message=ancestor)
    else:
        link.delete()


def branch_to(message: Message) -> list[UUID]:
    """The ids of the branch that ends in a message, oldest first."""
    earlier = Message.objects.filter(conversation=message.conversation_id, position__lte=message.position)
    parents = dict(earlier.values_list("pk", "parent"))
    branch = []
    step: UUID | None = message.pk
    while step in parents:
        branch.append(step)
        step = parents[step]
    return branch[::-1]
