"""The backups that workers make."""

import time
from collections.abc import Iterator

from django.conf import settings

from chatproject.doctor.findings import Finding, Fine, Note, Problem
from privacy.backup import schedule
from privacy.models import Backup


def check_backups() -> Iterator[Finding]:
    if not settings.BACKUPS:
        yield Note("STEADYCHAT_BACKUPS is not set, so none are made unless you run `steadychat backup`.")
        return
    ended = Backup.objects.exclude(status=Backup.Status.PENDING).order_by("created_at").last()
    made = schedule.made()
    if ended and ended.status == Backup.Status.FAILED:
        yield Problem(f"The latest one failed. {ended.problem}")
    elif not made:
        yield Note(f"{settings.BACKUPS} holds none yet. A worker makes one once there is an account.")
    elif time.time() - made[-1].stat().st_mtime > 2 * schedule.period().total_seconds():
        yield Problem(f"The latest one, {made[-1]}, is overdue for a successor: check that a worker runs.")
    else:
        yield Fine(f"The latest of {len(made)} is {made[-1]}.")
