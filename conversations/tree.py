"""The message tree. Whoever changes it holds the conversation's lock."""

import sys
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Case, Exists, Max, Min, OuterRef, Q, When
from django.utils import timezone

from conversations import events, titles
from conversations.models import Conversation, Link, Member, Message
from conversations.prose import prose_of
from conversations.search import search_key
from conversations.sources.records import sources_removed
from plumbing.journal.decisions import decision
from streams import actions as streams
from streams.models import Status, StreamSession

# The ORM has no recursive query. One statement, so that an erasure cannot cut the walk short.
BRANCH = """
    WITH RECURSIVE branch (id, parent_id, length) AS (
        SELECT id, parent_id, 1 FROM conversations_message WHERE id = %s AND caller_id IS NULL
        UNION ALL
        SELECT above.id, above.parent_id, length + 1
        FROM branch JOIN conversations_message above ON above.id = branch.parent_id
        WHERE length < %s AND (length = 1 OR branch.id NOT IN ({stops}))
    )
    SELECT id FROM branch ORDER BY length DESC"""


def append(member: Member, role: str, parent: UUID | None, *, position: int = 0, **fields: Any) -> Message:
    message = Message(
        conversation=member.conversation,
        author=member.user,
        role=role,
        parent_id=parent,
        position=position or _next_position(member.conversation_id),
        **fields,
    )
    message.text_key = search_key(prose_of(message.parts))
    message.save(force_insert=True)
    return message


def append_task(caller: Message, pk: UUID) -> Message:
    """A sub-agent's reply. It has a position, but no place in the tree."""
    same = {name: getattr(caller, name) for name in ("conversation_id", "author_id", "role", "model")}
    position = _next_position(caller.conversation_id)
    return Message.with_tasks.create(pk=pk, caller=caller, position=position, **same)


def _next_position(conversation: UUID) -> int:
    messages = Message.with_tasks.filter(conversation=conversation)
    return int(messages.aggregate(last=Max("position", default=0))["last"]) + 1


def callers_of(reply: Message) -> list[UUID]:
    """The replies above a sub-agent, nearest first."""
    return [reply.caller.pk, *callers_of(reply.caller)] if reply.caller else []


def move_on(member: Member, start: UUID | None, end: Message) -> None:
    """Takes the member to the new end of a branch, along with everyone who stood at its start."""
    moves = Q(pk=member.pk) | Q(current=start) | Q(current=None)
    member.conversation.members.update(
        current=Case(When(moves, then=end.pk), default="current"), updated_at=timezone.now()
    )


def was_canceled() -> Q:
    """Matches a user's message whose every reply was stopped before it began, so that no model has had it."""
    replies = Message.objects.filter(parent=OuterRef("pk"), role=Message.Role.ASSISTANT)
    never_begun = Q(session__status=Status.CANCELED, parts=[])
    return Q(Exists(replies.filter(never_begun)), ~Exists(replies.exclude(never_begun)))


def is_below(message: Message, ancestor: UUID) -> bool:
    return branch_to(message, back_to=[ancestor])[:1] == [ancestor]


def remove(conversation: Conversation, doomed: Collection[UUID]) -> None:
    """Deletes messages. Whatever hung from one of them moves up to its nearest ancestor that stays."""
    if not doomed:
        return
    messages_deleted.record(conversation=conversation.pk, messages=list(doomed))
    events.deleting_words.send(Conversation, conversation=conversation.pk)
    streams.before_deleting(StreamSession.objects.filter(pk__in=doomed))
    # Not through the conversation, whose index SQLite would scan.
    going = Message.with_tasks.filter(pk__in=doomed)
    stand_in: dict[UUID | None, UUID | None] = {}
    for message, parent in going.order_by("position").values_list("pk", "parent"):
        stand_in[message] = stand_in.get(parent, parent)
    staying = Message.objects.exclude(pk__in=doomed)
    for child, parent in staying.filter(parent__in=doomed).values_list("pk", "parent"):
        staying.filter(pk=child).update(parent=stand_in[parent], removed_before=True)
    for member in conversation.members.filter(current__in=doomed):
        latest = staying.filter(conversation=conversation).order_by("-position").values_list("pk", flat=True)
        member.current_id = stand_in[member.current_id] or latest.first()
        member.save(update_fields=["current"])
    for link in conversation.links.filter(message__in=doomed):
        _move_link(link, stand_in[link.message_id])
    earliest = going.aggregate(position=Min("position"))["position"]
    conversation.summaries.filter(last__position__gte=earliest).delete()
    going.only("pk").delete()
    _mark_ends(conversation, set(stand_in.values()))
    sources_removed(doomed)
    events.messages_changed(conversation.pk)


@decision("messages_deleted")
def messages_deleted(conversation: UUID, messages: list[UUID]) -> None:
    if found := Conversation.objects.filter(pk=conversation).first():
        if titles.may_come_from(found, messages):  # though the title may have been another by then
            titles.clear_title(found)
        remove(found, list(Message.with_tasks.filter(pk__in=messages).values_list("pk", flat=True)))


def _mark_ends(conversation: Conversation, ancestors: set[UUID | None]) -> None:
    """Marks the gaps that have no message below them."""
    childless = ~Exists(Message.objects.filter(parent=OuterRef("pk")))
    Message.objects.filter(childless, pk__in=list(filter(None, ancestors))).update(removed_after=True)
    if None in ancestors and not conversation.messages.exists():
        Conversation.objects.filter(pk=conversation.pk).update(emptied=True)


def _move_link(link: Link, ancestor: UUID | None) -> None:
    """Never to another branch, as a member may be moved: its creator did not choose to show that."""
    if ancestor:
        Link.objects.filter(pk=link.pk).update(message=ancestor)
    else:
        link.delete()


def branch_to(message: Message, *, back_to: Collection[UUID] = (), most: int = sys.maxsize) -> list[UUID]:
    """The ids of the branch that ends in a message, oldest first. No other row is read.

    It begins at the nearest ancestor that is in `back_to`, or at the root, and keeps the `most` latest.
    """
    ids = [pk.hex for pk in (message.pk, *back_to)]
    with connection.cursor() as cursor:
        cursor.execute(BRANCH.format(stops=", ".join(["%s"] * len(ids))), [ids[0], most, *ids])
        return [UUID(str(pk)) for (pk,) in cursor.fetchall()]
