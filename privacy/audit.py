from dataclasses import dataclass
from uuid import UUID

from accounts.models import User
from privacy.models import AuditEntry, Channel

Action = AuditEntry.Action


@dataclass(frozen=True)
class Actor:
    """Who is acting, and through which channel. A command has no user."""

    channel: Channel
    user: User | None = None

    def record(self, action: AuditEntry.Action, subject: UUID | None = None, **detail: object) -> None:
        AuditEntry.objects.create(
            action=action, channel=self.channel, actor=self.user, subject_id=subject, detail=detail
        )


COMMAND = Actor(Channel.COMMAND)
