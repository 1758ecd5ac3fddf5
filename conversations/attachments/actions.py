"""What can be done with an attachment."""

import shutil
import tempfile
import uuid
from collections.abc import Sequence
from typing import IO, Any
from uuid import UUID

from django.core.files import File
from django.db import connection, transaction
from django.db.models import Q
from rest_framework.exceptions import NotFound

from accounts.models import User
from conversations import access
from conversations.attachments import limits, reading, refusals
from conversations.models import Attachment, Message
from streams.errors import StreamError, TooMany


def upload(user: User, name: str, body: IO[bytes]) -> Attachment:
    _require_room(user)
    release_connection()
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(body, file)
        if (size := file.tell()) > limits.FILE_BYTES:
            raise refusals.too_large(f"the limit is {limits.FILE_BYTES // limits.MIB} MiB")
        content = reading.read(file, user.pk)
        attachment = Attachment(user=user, name=name, size=size, media_type=content.media_type)
        attachment.text = content.text
        attachment.file.save(name, File(file))
    return attachment


def release_connection() -> None:
    """Before slow work, which must not hold one of the pool's connections."""
    if not connection.in_atomic_block:
        connection.close()


def _require_room(user: User) -> None:
    access.require_unrestricted(user)
    if user.attachments.filter(message=None).count() >= limits.UNSENT_FILES:
        raise TooMany(f"You have {limits.UNSENT_FILES} files that are not sent yet. Send or remove some.")


def visible_attachment(user: User, pk: UUID) -> Attachment:
    member = Q(message__conversation__members__user=user)
    readers = Q(user=user, message=None) | member & (Q(user=user) | Q(user__restricted=False))
    if found := Attachment.objects.filter(readers, pk=pk).defer("text").first():
        return found
    raise NotFound("There is no such file.")


@transaction.atomic
def remove(user: User, pk: UUID) -> None:
    access.lock_user(user)
    attachment = visible_attachment(user, pk)
    if attachment.message_id:
        raise StreamError("sent", "This file has been sent, so it goes when its message goes.")
    attachment.delete()


def claim(user: User, ids: Sequence[UUID]) -> list[Attachment]:
    """The user's files for a new message, in order, locked until the transaction ends."""
    if len(ids := list(dict.fromkeys(ids))) > limits.FILES_PER_MESSAGE:
        raise StreamError("too_many_files", f"A message can have at most {limits.FILES_PER_MESSAGE} files.")
    found = user.attachments.select_for_update().order_by("pk").in_bulk(ids)
    if len(found) < len(ids):
        raise StreamError("no_such_file", "One of the files is no longer there. Attach it again.")
    return [_copy(found[pk]) if found[pk].message_id else found[pk] for pk in ids]


def _copy(attachment: Attachment) -> Attachment:
    """Both name one stored file, which goes with the last of them. `attach` saves the copy."""
    attachment.pk, attachment._state.adding = uuid.uuid4(), True
    return attachment


def attach(message: Message, attachments: Sequence[Attachment]) -> None:
    for attachment in attachments:
        attachment.message = message
        attachment.save(update_fields=None if attachment._state.adding else ["message"])


def url_of(attachment: Attachment) -> str:
    return f"/api/attachments/{attachment.pk}/"


def part_of(attachment: Attachment) -> dict[str, Any]:
    return {
        "type": "file",
        "mediaType": attachment.media_type,
        "filename": attachment.name,
        "url": url_of(attachment),
    }


def picture_of(attachment: Attachment) -> tuple[str, bytes]:
    """An image's media type and bytes as a model gets them. It blocks, so call it off the event loop."""
    with attachment.file.open() as stored, tempfile.TemporaryFile() as file:
        shutil.copyfileobj(stored, file)
        picture = reading.read(file, attachment.user_id).picture
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg", picture
