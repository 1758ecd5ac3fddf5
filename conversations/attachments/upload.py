"""Takes a file in. No transaction or connection is held while it is read or stored."""

import shutil
import tempfile
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO
from uuid import UUID

import structlog
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.models import User
from conversations import access
from conversations.attachments import discarding, limits, names, pictures, reading, texts
from conversations.models import Attachment, FileText, Message
from conversations.storage import quota
from extraction import refusals
from extraction.answers import Reading, Request
from plumbing.database import release_connection
from plumbing.errors import TooMany, Unavailable

logger = structlog.get_logger(__name__)

UNREADABLE = "application/octet-stream"


@dataclass(frozen=True)
class Prepared:
    """A file that has been read, and is not stored yet."""

    name: str
    file: IO[bytes]
    size: int
    reading: Reading
    text_fields: texts.Fields

    @property
    def stored_bytes(self) -> int:
        """What it adds to the quota."""
        return self.size + int(self.text_fields["size"])


def upload(user: User, name: str, body: IO[bytes], languages: Sequence[str] = ()) -> Attachment:
    _require_room(user)
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(body, file)
        prepared = prepare(user, name, file, languages)
        attachment = _record(user, prepared)
        store(attachment, prepared)
    return attachment


def prepare(
    user: User, name: str, file: IO[bytes], languages: Sequence[str] = (), *, keep_unreadable: bool = False
) -> Prepared:
    """Blocks its thread. The file must be one on disk. One that is kept unread can still be downloaded."""
    name, size = names.tidy(name)[-limits.NAME_CHARACTERS :], file.seek(0, 2)
    if size > limits.FILE_BYTES:
        raise refusals.too_large(f"the limit is {limits.FILE_BYTES // limits.MIB} MiB")
    release_connection()
    try:
        read = reading.read(file, user.pk, Request(name, tuple(languages)))
        texts.require_something_to_read(read)
    except refusals.FileRefused:
        if not keep_unreadable:
            raise
        read = Reading(UNREADABLE)
    return Prepared(name, file, size, read, texts.fields_for(name, read))


def _require_room(user: User, size: int = 1) -> None:
    access.require_unrestricted(user)
    unsent = user.attachments.filter(message=None).count()
    if unsent - discarding.overdue().filter(user=user).count() >= limits.UNSENT_FILES:
        raise TooMany(
            f"You have {limits.UNSENT_FILES} files that are not sent yet. "
            f"Send or remove some, or wait: each expires after {limits.UNSENT_DAYS} days."
        )
    quota.require_room(user.pk, size)


@transaction.atomic
def _record(user: User, prepared: Prepared) -> Attachment:
    access.lock_user(user)
    _require_room(user, prepared.stored_bytes)
    return create_row(user, prepared)


def create_row(
    user: User, prepared: Prepared, message: Message | None = None, pk: UUID | None = None
) -> Attachment:
    """Before the file is stored, so that no crash leaves one that nothing leads to."""
    file_text = FileText.objects.create(user=user, **prepared.text_fields)
    texts.queue_scans(file_text, prepared.reading, awaited=message is None)
    attachment = Attachment(
        pk=pk or uuid.uuid4(),
        user=user,
        message=message,
        name=prepared.name,
        size=prepared.size,
        media_type=prepared.reading.media_type,
        pieces=len(prepared.reading.pictures),
        file_text=file_text,
    )
    attachment.file = stored = attachment.file.field.generate_filename(attachment, prepared.name)
    attachment.picture = discarding.picture_name(stored) if attachment.pieces else ""
    attachment.save(force_insert=True)
    return attachment


def store(attachment: Attachment, prepared: Prepared) -> None:
    release_connection()
    prepared.file.seek(0)
    try:
        default_storage.save(attachment.file.name, File(prepared.file))
        if attachment.pieces:
            packed = pictures.pack(prepared.reading.pictures)
            default_storage.save(attachment.picture.name, ContentFile(packed))
    except Exception:  # each kind of storage has errors of its own
        logger.exception("file_not_stored", attachment=str(attachment.pk))
        attachment.delete()
        raise Unavailable("not_stored", "The server could not store this file. Its log says why.") from None
    if not Attachment.objects.filter(pk=attachment.pk).exists():  # its user or its reply went meanwhile
        discarding.discard(attachment)
    texts.release_scans(attachment.file_text_id, prepared.reading)
