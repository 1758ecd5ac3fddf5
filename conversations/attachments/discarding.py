"""A stored file goes with the last attachment that names it, in whatever way that is deleted."""

from datetime import timedelta
from functools import partial
from typing import Any

import structlog
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from conversations.attachments import limits, texts
from conversations.models import Attachment, DiscardedFile
from plumbing.database import repeat_in_turns

logger = structlog.get_logger(__name__)

ROWS_AT_ONCE = 5  # each may hold megabytes of text


def picture_name(file: str) -> str:
    return f"{file}.picture"


def shared_copy_name(file: str) -> str:
    return f"{file}.shared"


def after_deletion(instance: Attachment, **_: Any) -> None:
    texts.delete_if_unused(instance.file_text_id)
    discard(instance)


def discard(instance: Attachment) -> None:
    """The note commits with the change, and stays until the file is gone."""
    note = DiscardedFile.objects.create(name=str(instance.file.name))
    transaction.on_commit(partial(_delete, note))


def delete_discarded() -> None:
    """A worker's job: finishes what a crash or a failing storage left undone."""
    for note in DiscardedFile.objects.all():
        _delete(note)


def _delete(note: DiscardedFile) -> None:
    try:
        if note.name and not Attachment.objects.filter(file=note.name).exists():
            default_storage.delete(picture_name(note.name))
            default_storage.delete(shared_copy_name(note.name))
            default_storage.delete(note.name)
        DiscardedFile.objects.filter(pk=note.pk).delete()
    except Exception as error:  # each kind of storage has errors of its own
        logger.warning("file_not_deleted", file=note.name, error=type(error).__name__)


def overdue() -> QuerySet[Attachment]:
    cutoff = timezone.now() - timedelta(days=limits.UNSENT_DAYS)
    return Attachment.objects.filter(message=None, created_at__lt=cutoff)


def expire_unsent() -> None:
    """A worker's job. The lock keeps it from taking a file that is being sent."""
    doomed = overdue().exclude(user__in=User.objects.preserved())

    @transaction.atomic
    def delete_some() -> bool:
        keys = list(doomed.select_for_update(skip_locked=True).values_list("pk", flat=True)[:ROWS_AT_ONCE])
        Attachment.objects.filter(pk__in=keys).delete()
        return bool(keys)

    repeat_in_turns(delete_some)
