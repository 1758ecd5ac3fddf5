"""Imports that are handed in over HTTP. Their files stay only until a worker has read them."""

import contextlib
import shutil
import tempfile
import uuid
from collections.abc import Sequence
from datetime import timedelta
from typing import IO

import msgspec
import structlog
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from conversations import access
from conversations.attachments import names
from conversations.imports import limits
from conversations.imports.summary import Summary
from conversations.models import Import
from extraction import refusals
from plumbing.database import release_connection
from plumbing.errors import DomainError, TooMany, Unavailable
from plumbing.jobs.periodic import periodic
from plumbing.journal.decisions import decision

logger = structlog.get_logger(__name__)

FOLDER = "imports"
UNFINISHED = (Import.Status.STORING, Import.Status.PENDING)
STORED_WITHIN = timedelta(hours=1)


class NotStored(Unavailable):
    def __init__(self) -> None:
        super().__init__("not_stored", "The server could not store this file. Its log says why.")


def request_import(user: User, name: str, body: IO[bytes], languages: Sequence[str]) -> Import:
    _require_room(user)
    release_connection()
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(body, file)
        if not file.tell():
            raise refusals.empty()
        if file.tell() > limits.UPLOAD_BYTES:
            raise refusals.too_large(f"the limit is {limits.UPLOAD_BYTES // limits.GIB} GiB")
        job = _record(user, Summary(name and names.tidy(name), list(languages)))
        release_connection()
        _store(job, file)
    job.status = Import.Status.PENDING
    if not Import.objects.filter(pk=job.pk, status=Import.Status.STORING).update(status=job.status):
        default_storage.delete(str(job.file.name))  # its user was erased meanwhile
    return job


def _require_room(user: User) -> None:
    access.require_unrestricted(user)
    if user.imports.filter(status=Import.Status.PENDING).exists():
        raise TooMany("Another import of yours is under way. Wait until it has finished.")
    today = user.imports.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if today.count() >= limits.IMPORTS_PER_DAY:
        raise TooMany(f"You have made {limits.IMPORTS_PER_DAY} imports in a day. Try again tomorrow.")


@transaction.atomic
def _record(user: User, summary: Summary) -> Import:
    """Before the file is stored, so that no crash leaves one that an erasure would miss."""
    access.lock_user(user)
    _require_room(User.objects.get(pk=user.pk))
    pk = uuid.uuid4()
    return Import.objects.create(
        pk=pk, user=user, file=f"{FOLDER}/{pk}", summary=msgspec.to_builtins(summary)
    )


def _store(job: Import, file: IO[bytes]) -> None:
    file.seek(0)
    try:
        default_storage.save(job.file.name, File(file))
    except Exception:  # each kind of storage has errors of its own
        logger.exception("import_not_stored", job=str(job.pk))
        finish(Import.objects.filter(pk=job.pk), NotStored())
        raise NotStored from None


def finish(jobs: QuerySet[Import], error: DomainError | None = None) -> None:
    ending: dict[str, object] = {"status": Import.Status.COMPLETE, "percent": 100}
    if error:
        ending = {"status": Import.Status.FAILED, "error": error.as_json()}
    for job in jobs.all():
        with transaction.atomic():
            has_ended = jobs.filter(pk=job.pk).update(**ending)
            if has_ended and job.status == Import.Status.PENDING:
                import_ended.record(job=job.pk)
        if has_ended:
            default_storage.delete(str(job.file.name))


@decision("import_ended")
def import_ended(job: uuid.UUID) -> None:
    """If it ran again, it would bring back the conversations that its user has deleted since."""
    error = DomainError("restored", "The server was restored from a backup. Import the file again.")
    finish(Import.objects.filter(pk=job, status__in=UNFINISHED), error)


@periodic(seconds=600)
def expire_imports() -> None:
    now = timezone.now()
    stuck = Import.objects.filter(status=Import.Status.STORING, created_at__lt=now - STORED_WITHIN)
    finish(stuck, NotStored())
    _delete_stray_files()


def _delete_stray_files() -> None:
    """Those that a crash left behind. Files are listed first, since a row comes before its file."""
    stored: set[str] = set()
    with contextlib.suppress(FileNotFoundError):
        stored = {f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1]}
    needed = Import.objects.filter(status__in=UNFINISHED).values_list("file", flat=True)
    for name in stored.difference(needed):
        default_storage.delete(name)
