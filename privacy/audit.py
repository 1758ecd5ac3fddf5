from dataclasses import dataclass
from uuid import UUID

from accounts.models import User
from privacy.models import AuditEntry, Door

Action = AuditEntry.Action


@dataclass(frozen=True)
class Actor:
    """Who is acting, and through which door. A command has no user."""

    door: Door
    user: User | None = None

    def record(self, action: AuditEntry.Action, subject: UUID | None = None, **detail: object) -> None:
        AuditEntry.objects.create(
            action=action, door=self.door, actor=self.user, subject_id=subject, detail=detail
        )


COMMAND = Actor(Door.COMMAND)
