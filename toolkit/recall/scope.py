"""What recall may read, and where its results may go."""

from django.db import transaction
from django.db.models import Exists, QuerySet

from accounts import restriction
from assistant.models import Preferences
from conversations import access
from conversations.models import Conversation, Message


def is_allowed(reply: Message) -> bool:
    declined = Preferences.objects.filter(user=reply.author_id, recall=False)
    return _private(reply).filter(~Exists(declined), pk=reply.conversation_id).exists()


def readable(reply: Message) -> QuerySet[Conversation]:
    return _private(reply).exclude(pk=reply.conversation_id)


@transaction.atomic
def admit(reply: Message, *, has_text: bool) -> bool:
    """Whether a result may enter the reply. Sharing takes the same lock, so whichever is later fails."""
    access.lock_conversation(reply.conversation_id)
    if (allowed := is_allowed(reply)) and has_text:
        Conversation.objects.filter(pk=reply.conversation_id).update(holds_recall=True)
    return allowed


def _private(reply: Message) -> QuerySet[Conversation]:
    return Conversation.objects.filter(
        restriction.usable("members__user"), members__user=reply.author_id, ever_shared=False, temporary=False
    )
