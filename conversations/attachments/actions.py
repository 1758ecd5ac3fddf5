"""What can be done with an attachment."""

import contextlib
import uuid
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from accounts import restriction
from accounts.models import User
from conversations import access
from conversations.actions import Preserved
from conversations.attachments import limits
from conversations.models import Attachment, Message
from plumbing.errors import Conflict, DomainError, NotFound


class AlreadySent(Conflict):
    def __init__(self, message: str = "This file has been sent, so it goes when its message goes.") -> None:
        super().__init__("already_sent", message)


def visible_attachment(user: User, pk: UUID) -> Attachment:
    member = Q(message__conversation__members__user=user)
    readers = Q(user=user, message=None) | member & restriction.readable("user", by=user.pk)
    if found := Attachment.objects.described().filter(readers, pk=pk).first():
        return found
    raise NotFound("There is no such file.")


@contextlib.contextmanager
def in_storage() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFound("This file is missing from the server's storage.") from None


@transaction.atomic
def remove(user: User, pk: UUID) -> None:
    access.lock_user(user)
    attachment = visible_attachment(user, pk)
    if attachment.message_id:
        raise AlreadySent
    if user.is_preserved:
        raise Preserved("This file cannot be deleted: a legal hold or a restriction keeps it.")
    attachment.delete()


def check_count(files: int) -> None:
    if files > limits.FILES_PER_MESSAGE:
        raise DomainError("too_many_files", f"A message can have at most {limits.FILES_PER_MESSAGE} files.")


def claim_attachments(user: User, ids: Sequence[UUID]) -> list[Attachment]:
    """The user's files for a new message, in order, locked until the transaction ends."""
    check_count(len(ids := list(dict.fromkeys(ids))))
    found = (
        Attachment.objects.described()
        .filter(user=user)
        .select_for_update(of=["self"])
        .order_by("pk")
        .in_bulk(ids)
    )
    if len(found) < len(ids):
        raise DomainError("no_such_file", "One of the files is no longer there. Attach it again.")
    return [copy_of(found[pk]) if found[pk].message_id else found[pk] for pk in ids]


def copy_of(attachment: Attachment) -> Attachment:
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
