"""Chooses the conversation that a chat goes into. What is new goes only into one that nobody else is in.

A read-only link is no obstacle: it shows the messages above one message, and an import adds none there.
"""

from dataclasses import dataclass
from uuid import UUID, uuid5

from accounts.models import User
from conversations.actions import conversation_id
from conversations.imports import limits
from conversations.imports.chat import Chat
from conversations.imports.originals import has_all
from conversations.models import Conversation, Member, Removal
from conversations.removal import finish_removals


@dataclass(frozen=True)
class Destination:
    pk: UUID
    is_copy: bool = False  # it is yet to be made, beside one that is shared


def choose_destination(chat: Chat, user: User) -> Destination | None:
    """None if every copy that it may have is shared.

    The ids are derived from the user's, so importing again finds the same rows, and nobody else's.
    """
    first = conversation_id(user, f"import:{chat.source}:{chat.key}")
    candidates = [first, *(uuid5(first, f"copy:{number}") for number in range(1, limits.COPIES))]
    finish_removals(Removal.objects.filter(pk__in=candidates))
    taken = set(Conversation.objects.filter(pk__in=candidates).values_list("pk", flat=True))
    latest_first = [pk for pk in reversed(candidates) if pk in taken]
    for pk in latest_first:
        if has_all(user, pk, [uuid5(pk, node.key) for node in chat.nodes]):
            return Destination(pk)
    for pk in latest_first:
        if is_private(pk, user):
            return Destination(pk)
    if free := [pk for pk in candidates if pk not in taken]:
        return Destination(free[0], is_copy=bool(taken))
    return None


def is_private(conversation: UUID, user: User) -> bool:
    members = Member.objects.filter(conversation=conversation).values_list("user", flat=True)
    return list(members[:2]) == [user.pk]
