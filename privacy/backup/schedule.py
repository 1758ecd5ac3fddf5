"""Backups that a worker makes into `STEADYCHAT_BACKUPS`, which keeps the latest few."""

import re
import shutil
from datetime import timedelta
from pathlib import Path

import structlog
from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Installation
from plumbing.errors import DomainError
from plumbing.jobs.leased import leased
from plumbing.jobs.progress import reporting_progress
from plumbing.journal.stores import sync_folder
from privacy.audit import Actor
from privacy.backup.making import make_backup
from privacy.models import Backup, Channel

logger = structlog.get_logger(__name__)

Status = Backup.Status

NAME = re.compile(r"steadychat-\d{8}T\d{6}Z\.zip")
RETRY_AFTER = timedelta(hours=1)


def period() -> timedelta:
    return timedelta(hours=settings.BACKUP_HOURS)


def made() -> list[Path]:
    """Oldest first. Other files in the folder are not ours."""
    found = settings.BACKUPS.glob("*.zip") if settings.BACKUPS else ()
    return sorted(path for path in found if NAME.fullmatch(path.name))


def queue_if_due() -> None:
    """A worker's job. However many periods were missed, it queues one backup."""
    now = timezone.now()
    enough = Q(status=Status.PENDING) | Q(status=Status.COMPLETE, created_at__range=(now - period(), now))
    just_failed = Q(created_at__range=(now - min(period(), RETRY_AFTER), now))
    with transaction.atomic():
        # One that nobody uses yet may be waiting for a restore, and must not rotate its backups out.
        is_used = Installation.objects.select_for_update().filter(has_had_accounts=True).first()
        if is_used and not Backup.objects.filter(enough | just_failed).exists():
            Backup.objects.create()


def _fail(jobs: QuerySet[Backup], problem: str = "Its process kept ending: see the log.") -> None:
    logger.error("backup_failed", reason=problem)
    jobs.update(status=Status.FAILED, problem=problem)


@leased(Backup, give_up=_fail, niceness=10)
def back_up(job: Backup, ours: QuerySet[Backup]) -> None:
    if not settings.BACKUPS:
        _fail(ours, "STEADYCHAT_BACKUPS is not set for every worker.")
        return
    folder = Path(settings.BACKUPS)
    path = folder / f"steadychat-{timezone.now():%Y%m%dT%H%M%SZ}.zip"
    try:
        # Each attempt writes in here, so that the next can remove what a crash has left.
        shutil.rmtree(drafts := folder / ".unfinished", ignore_errors=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        drafts.mkdir(mode=0o700)
        with reporting_progress(ours) as on_progress:
            make_backup(drafts / path.name, Actor(Channel.WORKER), on_progress)
        (drafts / path.name).replace(path)
        sync_folder(folder)
        drafts.rmdir()
        for old in [each for each in made() if each != path][: -(settings.BACKUPS_KEPT - 1) or None]:
            old.unlink()
    except (CommandError, DomainError) as error:
        _fail(ours, str(error))
    except OSError as error:
        _fail(ours, f"{folder} cannot be written: {error.strerror}.")
    else:
        ours.update(status=Status.COMPLETE, percent=100)
        Backup.objects.filter(created_at__lt=job.created_at).delete()
