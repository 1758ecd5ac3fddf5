"""A worker's job: deletes what has had its time, except where a hold or a restriction keeps it."""

import contextlib
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import SignIn, User
from conversations import access
from conversations.actions import Preserved, destroy_conversation
from conversations.models import TEMPORARY_HOURS, Conversation, Message
from privacy.erasure.scrub import empty_wal

SIGN_IN_DAYS = 90


def apply_retention() -> None:
    _delete_idle(Conversation.objects.filter(temporary=True), timedelta(hours=TEMPORARY_HOURS))
    if settings.RETENTION_DAYS:
        _delete_idle(Conversation.objects.all(), timedelta(days=settings.RETENTION_DAYS))
    old = SignIn.objects.filter(at__lt=timezone.now() - timedelta(days=SIGN_IN_DAYS))
    old.exclude(user__in=User.objects.preserved()).delete()
    empty_wal()  # which still holds whatever anyone deleted since the last time


def _delete_idle(conversations: QuerySet[Conversation], period: timedelta) -> None:
    cutoff = timezone.now() - period
    recent = Message.objects.filter(conversation=OuterRef("pk"), created_at__gte=cutoff)
    idle = conversations.filter(~Exists(recent), created_at__lt=cutoff)
    for conversation in list(idle.values_list("pk", flat=True)):
        with contextlib.suppress(Preserved), transaction.atomic():
            access.lock_conversation(conversation)
            if idle.filter(pk=conversation).exists():  # nobody wrote in it meanwhile
                destroy_conversation(conversation)
