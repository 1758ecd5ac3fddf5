"""Reads a text file again, in the encoding that its user picked."""

from uuid import UUID

from django.db import transaction

from accounts.models import User
from conversations import access
from conversations.actions import Preserved
from conversations.attachments import actions, reading, texts
from conversations.models import Attachment, FileText, Recognition
from conversations.storage import quota
from extraction.answers import Reading, Request
from plumbing.database import release_connection
from plumbing.errors import Conflict, Forbidden


def has_choice_of_encoding(attachment: Attachment) -> bool:
    """Also for plain text that was taken for Unicode, so that every pick can be undone."""
    return bool(attachment.file and (attachment.file_text.encoding or attachment.media_type == "text/plain"))


def change_encoding(user: User, pk: UUID, encoding: str) -> Attachment:
    attachment = _changeable(user, pk)
    release_connection()
    with reading.local_copy(attachment) as file:
        read = reading.read(file, user.pk, Request(attachment.name, (), encoding))
    _replace_text(user, pk, read, texts.fields_for(attachment.name, read))
    return actions.visible_attachment(user, pk)


def _changeable(user: User, pk: UUID) -> Attachment:
    attachment = actions.visible_attachment(user, pk)
    if attachment.user_id != user.pk:
        raise Forbidden("Only whoever attached a file can change its encoding.")
    if not has_choice_of_encoding(attachment):
        raise Conflict("no_encoding", "This kind of file has no encoding to pick.")
    if attachment.message_id and user.is_preserved:
        raise Preserved("This file's text cannot be changed: a legal hold or a restriction keeps it.")
    return attachment


@transaction.atomic
def _replace_text(user: User, pk: UUID, read: Reading, fields: texts.Fields) -> None:
    access.lock_user(user)
    file_text = _changeable(user, pk).file_text
    if (growth := fields["size"] - file_text.size) > 0:
        quota.require_room(user.pk, growth)
    if FileText.objects.filter(pk=file_text.pk).update(**fields):
        Recognition.objects.filter(pk=file_text.pk).delete()
        texts.queue_scans(file_text, read, awaited=True)
        texts.release_scans(file_text.pk, read)
