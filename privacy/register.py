"""The register of requests outlasts a restore. Its notes do not, since the journal holds no words."""

from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from plumbing.journal.decisions import decision
from privacy.models import SubjectRequest


@transaction.atomic
def mark_answered(requests: QuerySet[SubjectRequest]) -> int:
    """Returns how many were still open."""
    unanswered = list(requests.filter(answered_on=None).select_for_update(no_key=True))
    for entry in unanswered:
        entry.answered_on = timezone.localdate()
        entry.save(update_fields=["answered_on"])
    return len(unanswered)


@receiver(post_save, sender=SubjectRequest)
def record(instance: SubjectRequest, **_: Any) -> None:
    request_saved.record(
        request=instance.pk,
        kind=instance.kind,
        user=instance.user_id,
        received_on=instance.received_on,
        extended=instance.extended,
        answered_on=instance.answered_on,
    )


@decision("request_saved")
def request_saved(
    request: UUID, kind: str, user: UUID | None, received_on: date, extended: bool, answered_on: date | None
) -> None:
    fields = {"kind": kind, "received_on": received_on, "extended": extended, "answered_on": answered_on}
    person = User.objects.filter(pk=user).first() if user else None
    SubjectRequest.objects.update_or_create(fields | {"user": person}, pk=request)
