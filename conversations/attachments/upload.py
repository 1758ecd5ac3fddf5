"""Takes a file in. No transaction or connection is held while it is read or stored."""

import shutil
import tempfile
from typing import IO

import structlog
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import transaction

from accounts.models import User
from conversations import access
from conversations.attachments import discarding, limits, names, reading
from conversations.models import Attachment, Message
from conversations.storage import quota
from extraction import refusals
from extraction.answers import Reading, Request
from plumbing.database import release_connection
from plumbing.errors import TooMany, Unavailable

logger = structlog.get_logger(__name__)


def upload(user: User, name: str, body: IO[bytes]) -> Attachment:
    _require_room(user)
    release_connection()
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(body, file)
        size = file.tell()
        check_size(size)
        content = reading.read(file, user.pk, Request(names.tidy(name)))
        attachment = _record(user, name, size, content)
        store(attachment, file, b"".join(content.pictures))
    return attachment


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise refusals.too_large(f"the limit is {limits.FILE_BYTES // limits.MIB} MiB")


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
def _record(user: User, name: str, size: int, content: Reading) -> Attachment:
    access.lock_user(user)
    _require_room(user, size + len(content.text.encode()))
    return create_row(user, name, size, content)


def create_row(
    user: User, name: str, size: int, content: Reading, message: Message | None = None
) -> Attachment:
    """Before the file is stored, so that no crash leaves one that nothing leads to."""
    name = names.tidy(name)[-limits.NAME_CHARACTERS :]
    attachment = Attachment(
        user=user, message=message, name=name, size=size, media_type=content.media_type, text=content.text
    )
    attachment.file = stored = attachment.file.field.generate_filename(attachment, name)
    attachment.picture = discarding.picture_name(stored) if content.pictures else ""
    attachment.save(force_insert=True)
    return attachment


def store(attachment: Attachment, file: IO[bytes], picture: bytes) -> None:
    release_connection()
    file.seek(0)
    try:
        default_storage.save(attachment.file.name, File(file))
        if picture:
            default_storage.save(attachment.picture.name, ContentFile(picture))
    except Exception:  # each kind of storage has errors of its own
        logger.exception("file_not_stored", attachment=str(attachment.pk))
        attachment.delete()
        raise Unavailable("not_stored", "The server could not store this file. Its log says why.") from None
    if not Attachment.objects.filter(pk=attachment.pk).exists():  # its user or its reply went meanwhile
        discarding.discard(attachment)
