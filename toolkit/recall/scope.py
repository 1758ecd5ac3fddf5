"""What recall may read, and where its results may go."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, QuerySet

from accounts import restriction
from assistant.models import Preferences
from conversations import access
from conversations.models import Conversation, Message
from conversations.sources import records
from conversations.sources.references import Source
from conversations.sources.resolving import prompt_reader


def is_allowed(reply: Message) -> bool:
    declined = Preferences.objects.filter(user=reply.author_id, recall=False)
    here = _private(reply).filter(~Exists(declined), pk=reply.conversation_id)
    return here.exists() and prompt_reader(reply) is not None


def readable(reply: Message) -> QuerySet[Conversation]:
    return _private(reply).exclude(pk=reply.conversation_id)


@transaction.atomic
def admit(reply: Message, sources: Collection[Source]) -> bool:
    """Whether a result may enter the reply. Sharing takes the same lock, so the later one sees the other."""
    access.lock_conversation(reply.conversation_id)
    if allowed := is_allowed(reply):
        records.record(reply, sources)
    return allowed


def _private(reply: Message) -> QuerySet[Conversation]:
    return Conversation.objects.filter(
        restriction.usable("members__user"), members__user=reply.author_id, ever_shared=False, temporary=False
    )
