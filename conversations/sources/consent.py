"""Before others can read a reply that drew on something private, the owner has to say so."""

from uuid import UUID

from django.db.models import QuerySet

from conversations import tree
from conversations.models import Conversation, Message
from conversations.sources.records import with_private_sources
from plumbing.errors import Conflict, Invalid


def private_replies(conversation: Conversation, end: UUID | None = None) -> QuerySet[Message]:
    """Those of every branch, or of the one that ends in `end`."""
    replies = with_private_sources(conversation.messages.all())
    if end is None:
        return replies
    if not (last := conversation.messages.filter(pk=end).only("pk").first()):
        raise Invalid("There is no such message in this conversation.", field="end")
    return replies.filter(pk__in=set(tree.branch_to(last)).intersection(replies.values_list("pk", flat=True)))


def require_nothing_private(conversation: Conversation, end: UUID | None = None) -> None:
    if count := private_replies(conversation, end).count():
        replies = "One reply" if count == 1 else f"{count:,} replies"
        raise Conflict(
            "needs_confirmation",
            f"{replies} here drew on other conversations or on personal instructions, and may repeat them. "
            'Look at them first, and then send "confirm": true.',
        )
