"""Staff read people's words under a permit, and each person concerned can see that they did.

A view gets its permit from `permit_or_page` in `privacy/admin/permits.py`, and calls `record_reading`
before it shows anyone's words. A conversation that was recorded for a case, even a temporary one, can then
be read whole.
"""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from conversations.models import Conversation, Member, Message
from conversations.serializers import MessageSerializer
from privacy.audit import Action, Actor
from privacy.models import AuditEntry, Channel, ReadingPermit

MESSAGES_PER_PAGE = 200
ONE_READING = timedelta(minutes=10)  # turning pages within this time adds no entry


@transaction.atomic
def record_reading(permit: ReadingPermit, shown: Iterable[tuple[UUID | None, UUID | None]]) -> None:
    """Takes the author and the conversation of each text. Outside conversations, the second is None.

    The authors, and the owners of the conversations, then find the reading in their settings.
    """
    pairs = set(shown)
    owners = Member.objects.filter(conversation__in={pk for _, pk in pairs if pk}, role=Member.Role.OWNER)
    pairs.update(owners.values_list("user", "conversation"))
    recent = _readings(permit).filter(at__gt=timezone.now() - ONE_READING).values_list("subject", "detail")
    known = {(subject, detail.get("conversation")) for subject, detail in recent}
    actor = Actor(Channel.ADMIN, permit.reader)
    for author, conversation in pairs:
        if author and (author, conversation and str(conversation)) not in known:
            ids = {"permit": permit.pk, "case": permit.case_id, "conversation": conversation}
            actor.record(Action.READ, author, **{name: str(pk) for name, pk in ids.items() if pk})


def _readings(permit: ReadingPermit) -> QuerySet[AuditEntry]:
    since = AuditEntry.objects.filter(at__gte=permit.created_at)
    return since.filter(action=Action.READ, detail__permit=str(permit.pk))


def covers(permit: ReadingPermit, conversation: UUID) -> bool:
    """A case opens only the conversations in which it found something."""
    found = _readings(permit).filter(detail__conversation=str(conversation))
    return permit.conversation == conversation or found.exists()


def read_conversation(
    permit: ReadingPermit, conversation: Conversation, after: int = 0
) -> tuple[str, list[Any]]:
    """The title, and one page of the messages of all branches, from the position `after`."""
    later = Message.with_tasks.filter(conversation=conversation, position__gt=after).order_by("position")
    messages = list(later.select_related("session", "author")[:MESSAGES_PER_PAGE])
    authors = {conversation.title_author_id, *(message.author_id for message in messages)}
    record_reading(permit, [(author, conversation.pk) for author in authors])
    return conversation.title_for(None), list(MessageSerializer(messages, many=True).data)
