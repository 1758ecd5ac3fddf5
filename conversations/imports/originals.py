"""An export of Steadychat's may come back to the very server that made it."""

from uuid import UUID

from accounts.models import User
from conversations.imports.chat import Chat
from conversations.imports.formats import steadychat
from conversations.models import Message

IDS_PER_QUERY = 500


def is_here(chat: Chat, user: User) -> bool:
    """Whether the user still has the original, whole. After a restore, the export may hold more."""
    if chat.source != steadychat.SOURCE:
        return False
    try:
        original, ids = UUID(chat.key), [UUID(node.key) for node in chat.nodes]
    except ValueError:
        return False
    return has_all(user, original, ids)


def has_all(user: User, conversation: UUID, ids: list[UUID]) -> bool:
    """Whether the user can read every one of these messages in that conversation."""
    theirs = Message.objects.filter(conversation=conversation, conversation__members__user=user)
    groups = (ids[start : start + IDS_PER_QUERY] for start in range(0, len(ids), IDS_PER_QUERY))
    return all(theirs.filter(pk__in=group).count() == len(group) for group in groups)
