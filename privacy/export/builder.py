"""A worker's job: builds the exports that were asked for, each under a lease."""

import contextlib
import os
import subprocess
import tempfile
import threading
import uuid
from collections.abc import Iterator
from datetime import timedelta

import structlog
from django.core.files import File
from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from plumbing import child, database, precompiled
from privacy.errors import PrivacyError
from privacy.export.archive import write_export
from privacy.models import Export, SubjectRequest
from privacy.progress import OnProgress

logger = structlog.get_logger(__name__)

LEASE = timedelta(seconds=20)
HEARTBEAT_SECONDS = 1
ATTEMPTS = 3
NICENESS = 19  # the lowest priority, which is safe since building holds no lock


class Supervisor:
    """Keeps one child process building while there are exports to build. It never waits for it."""

    _child: subprocess.Popen[bytes] | None = None

    def __call__(self) -> None:
        if self._child and self._child.poll() is not None:
            self._child.communicate()  # closes its pipe
            self._child = None
        if not self._child and precompiled.exists(_waiting):
            self._child = child.start(build_exports)
            os.setpriority(os.PRIO_PROCESS, self._child.pid, NICENESS)


tend_exports = Supervisor()


def _waiting() -> QuerySet[Export]:
    unheld = Q(lease_expires_at=None) | Q(lease_expires_at__lt=Now())
    return Export.objects.filter(unheld, status=Export.Status.PENDING)


def build_exports() -> None:
    waiting = _waiting()
    for export in waiting.order_by("created_at"):
        row, claim = waiting.filter(pk=export.pk), uuid.uuid4()
        if export.attempts >= ATTEMPTS:
            row.update(status=Export.Status.FAILED)
        elif row.update(claim=claim, attempts=F("attempts") + 1, lease_expires_at=Now() + LEASE):
            _attempt(export, Export.objects.filter(pk=export.pk, claim=claim))


def _attempt(export: Export, ours: QuerySet[Export]) -> None:
    """`ours` is empty once the export is erased, or another worker has it."""
    try:
        _build(export, ours)
    except PrivacyError:
        pass  # the user is being erased, or the export was discarded
    except database.OUTAGES:
        raise
    except Exception:
        logger.exception("export_failed", export=str(export.pk))
        ours.update(lease_expires_at=None)
    else:
        _deliver(export, ours)


def _build(export: Export, ours: QuerySet[Export]) -> None:
    # The draft has no name, so a crash leaves nothing of it.
    with tempfile.TemporaryFile() as draft, _heartbeat(ours) as on_progress:
        write_export(export.user_id, draft, on_progress)
        if ours.exists():
            export.file.storage.delete(str(export.file.name))  # what an earlier attempt began
            export.file.storage.save(export.file.name, File(draft))


def _deliver(export: Export, ours: QuerySet[Export]) -> None:
    if ours.update(status=Export.Status.READY, percent=100, lease_expires_at=None):
        SubjectRequest.objects.filter(pk=export.pk).update(answered_on=timezone.localdate())
    elif not Export.objects.filter(pk=export.pk).exists():
        export.file.storage.delete(str(export.file.name))


@contextlib.contextmanager
def _heartbeat(ours: QuerySet[Export]) -> Iterator[OnProgress]:
    """On a thread of its own, since the builder's snapshot can neither write nor see an erasure."""
    percent, finished, lost = 0, threading.Event(), threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(*database.OUTAGES):
                if not ours.update(lease_expires_at=Now() + LEASE, percent=percent):
                    lost.set()
            connection.close()

    def on_progress(done: int, total: int) -> None:
        nonlocal percent
        percent = 99 * done // total
        if lost.is_set():
            raise PrivacyError("This export is no longer wanted.")

    (thread := threading.Thread(target=beat, daemon=True)).start()
    try:
        yield on_progress
    finally:
        finished.set()
        thread.join()
