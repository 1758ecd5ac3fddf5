"""Reading one branch of the message tree. No other branch is read, beyond the ids of its first messages."""

from collections.abc import Collection
from uuid import UUID

from django.db import connection

from conversations.models import Member, Message
from conversations.tree import is_below
from plumbing.errors import Invalid

NEWEST_WAY_DOWN = """
    WITH RECURSIVE way (id, length) AS (
        SELECT id, 1 FROM conversations_message WHERE id = %s
        UNION ALL
        SELECT (
            SELECT child.id FROM conversations_message child
            WHERE child.parent_id = way.id ORDER BY child.position DESC LIMIT 1
        ), length + 1
        FROM way WHERE way.id IS NOT NULL
    )
    SELECT id FROM way WHERE id IS NOT NULL ORDER BY length DESC LIMIT 1"""


def newest_leaf_below(message: Message) -> UUID:
    """Where the branch through a message ends, taking the newest version at each fork."""
    with connection.cursor() as cursor:
        cursor.execute(NEWEST_WAY_DOWN, [message.pk.hex])
        row = cursor.fetchone()
    return UUID(str(row[0])) if row else message.pk


def end_after(member: Member, last_seen: UUID) -> UUID:
    """Where a message goes: below the last one that its writer saw, and whatever has followed that since."""
    seen = member.conversation.messages.filter(pk=last_seen).only("conversation").first()
    if seen is None:
        raise Invalid("The message that this was to follow is not in this conversation.", field="after")
    current = member.current
    if current and (current == seen or is_below(current, seen.pk)):
        return current.pk
    return newest_leaf_below(seen)


def children_of(conversation: UUID, parents: Collection[UUID | None]) -> dict[UUID | None, list[UUID]]:
    """The ids below each parent, oldest first. None is the parent of a conversation's first messages."""
    # Two queries, and the first does not name the conversation, whose index SQLite would scan.
    rows = list(Message.objects.filter(parent__in=parents).values_list("position", "parent", "pk"))
    if None in parents:
        roots = Message.objects.filter(conversation=conversation, parent=None)
        rows += roots.values_list("position", "parent", "pk")
    children: dict[UUID | None, list[UUID]] = {parent: [] for parent in parents}
    for _, parent, child in sorted(rows):
        children[parent].append(child)
    return children
