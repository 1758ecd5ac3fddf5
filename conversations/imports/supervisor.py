"""A worker's job: keeps one import running in a child process, where parsing cannot stall a reply."""

import subprocess
import uuid
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from conversations.imports.attempt import attempt
from conversations.imports.importer import tell_tabs
from conversations.imports.queue import finish
from conversations.models import Import
from plumbing import child, precompiled
from plumbing.errors import DomainError

LEASE = timedelta(seconds=20)
ATTEMPTS = 3  # in a row, without progress
GAVE_UP = "The import broke off several times. An administrator can find the cause in the server's log."


@dataclass
class Child:
    claim: UUID
    process: subprocess.Popen[bytes]


class Supervisor:
    """Never waits for its child, so a worker can stop at any time."""

    _child: Child | None = None

    def __call__(self) -> None:
        if self._child and not _tend(self._child):
            self._child = None
        if not self._child and precompiled.exists(_waiting) and (claim := claim_next()):
            self._child = Child(claim, child.start(attempt, str(claim)))


def _waiting() -> QuerySet[Import]:
    unheld = Q(lease_expires_at=None) | Q(lease_expires_at__lt=Now())
    return Import.objects.filter(unheld, status=Import.Status.PENDING)


def claim_next() -> UUID | None:
    for job in _waiting().order_by("created_at"):
        row, claim = _waiting().filter(pk=job.pk), uuid.uuid4()
        if job.attempts >= ATTEMPTS:
            finish(row, DomainError("worker_lost", GAVE_UP))
        elif row.update(claim=claim, attempts=F("attempts") + 1, lease_expires_at=Now() + LEASE):
            return claim
    return None


def _tend(running: Child) -> bool:
    """Whether it is still at work."""
    ours = Import.objects.filter(claim=running.claim)
    if running.process.poll() is None and ours.update(lease_expires_at=Now() + LEASE):
        return True
    with running.process:
        running.process.kill()
    ours.update(lease_expires_at=None)
    tell_tabs(ours.values_list("user", flat=True))  # from here: without Redis, a child reaches no socket
    return False


tend_imports = Supervisor()
