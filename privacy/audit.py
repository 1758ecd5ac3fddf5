from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import User
from plumbing.journal.decisions import decision
from privacy.models import AuditEntry, Channel, Erasure

Action = AuditEntry.Action


@dataclass(frozen=True)
class Actor:
    """Who is acting, and through which channel. A command has no user."""

    channel: Channel
    user: User | None = None

    @transaction.atomic
    def record(self, action: AuditEntry.Action, subject: UUID | None = None, **detail: object) -> None:
        """The journal keeps the entry for ever, so it refuses a detail that holds words."""
        entry = AuditEntry.objects.create(
            action=action, channel=self.channel, actor=self.user, subject_id=subject, detail=detail
        )
        audited.record(**facts_of(entry))


COMMAND = Actor(Channel.COMMAND)


def facts_of(entry: AuditEntry) -> dict[str, Any]:
    """An erasure changes none of these, since the number of its receipt is the id of the user."""
    facts = {name: getattr(entry, name) for name in ("id", "at", "action", "channel", "detail")}
    actor, subject = entry.actor_id or entry.actor_receipt, entry.subject_id or entry.subject_receipt
    return facts | {"actor": actor, "subject": subject}


@decision("audited", always=True)
def audited(
    id: UUID,
    at: datetime,
    action: str,
    channel: str,
    actor: UUID | None,
    subject: UUID | None,
    detail: dict[str, Any],
) -> None:
    fields: dict[str, Any] = {"at": at, "action": action, "channel": channel, "detail": detail}
    for who, user in (("actor", actor), ("subject", subject)):
        if user and User.objects.filter(pk=user).exists():
            fields[f"{who}_id"] = user
        elif user and Erasure.objects.filter(pk=user).exists():
            fields[f"{who}_receipt"] = user
    AuditEntry.objects.get_or_create(fields, pk=id)
