"""Deletes idle conversations, except where a hold or a restriction keeps them."""

import contextlib
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from conversations import access
from conversations.actions import Preserved, destroy_conversation
from conversations.models import TEMPORARY_HOURS, Conversation, Message
from plumbing.database import taking_turns


def statement() -> str:
    days = settings.RETENTION_DAYS
    when = f"{days} days after its last message" if days else "when its owner deletes it"
    return (
        f"A conversation is deleted {when}, "
        f"and a temporary one {TEMPORARY_HOURS} hours after its last message."
    )


def expire_conversations() -> None:
    _delete_idle(Conversation.objects.filter(temporary=True), timedelta(hours=TEMPORARY_HOURS))
    if settings.RETENTION_DAYS:
        _delete_idle(Conversation.objects.all(), timedelta(days=settings.RETENTION_DAYS))


def _delete_idle(conversations: QuerySet[Conversation], period: timedelta) -> None:
    cutoff = timezone.now() - period
    recent = Message.objects.filter(conversation=OuterRef("pk"), created_at__gte=cutoff)
    idle = conversations.filter(~Exists(recent), created_at__lt=cutoff, removal=None)
    for conversation in taking_turns(list(idle.values_list("pk", flat=True))):
        with contextlib.suppress(Preserved), transaction.atomic():
            access.lock_conversation(conversation)
            if idle.filter(pk=conversation).exists():  # nobody wrote in it meanwhile
                destroy_conversation(conversation, idle_since=cutoff)
