"""Files that a reply made. They are attachments of whoever asked, so they count and go as uploads do."""

import tempfile
from typing import Any
from uuid import UUID

from django.db import transaction

from conversations import access
from conversations.attachments import actions, upload
from conversations.models import Attachment, Message
from conversations.storage import quota
from plumbing.errors import Invalid
from streams.models import StreamSession

Part = dict[str, Any]


def add_file(reply: Message, name: str, data: bytes) -> Part:
    """Returns the part that shows it. Blocks its thread."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        prepared = upload.prepare(reply.author, name, file, keep_unreadable=True)
        attachment = _record(reply, prepared)
        upload.store(attachment, prepared)
    return part_of(attachment)


@transaction.atomic
def _record(reply: Message, prepared: upload.Prepared) -> Attachment:
    """An ending takes the conversation's lock too, so no file arrives after `drop_unshown`."""
    member = access.lock(reply.author, reply.conversation_id)
    if not StreamSession.objects.unfinished().filter(pk=reply.pk).exists():
        raise Invalid("The reply had ended.")
    quota.require_room(member.user_id, prepared.stored_bytes)
    return upload.create_row(member.user, prepared, message=reply)


def part_of(attachment: Attachment) -> Part:
    """It is a frame too, and the AI SDK's `file` frame has no field for a name."""
    return {
        "type": "file",
        "mediaType": attachment.media_type,
        "url": actions.url_of(attachment),
        "providerMetadata": {"steadychat": {"filename": attachment.name}},
    }


def drop_unshown(reply: UUID, parts: list[Part]) -> None:
    """When a reply ends. A worker may have died after it stored a file and before it recorded the result."""
    shown = {part["url"] for part in parts if part["type"] == "file"}
    for attachment in Attachment.objects.filter(message=reply):
        if actions.url_of(attachment) not in shown:
            attachment.delete()


def carry_over(old: Message, new: Message, parts: list[Part]) -> None:
    """Points the file parts at copies that belong to the new reply, so that they outlast the old one."""
    files = {part["url"]: part for part in parts if part["type"] == "file"}
    if not files:
        return
    for attachment in old.attachments.all():
        if part := files.get(actions.url_of(attachment)):
            copy = actions.copy_of(attachment)
            actions.attach(new, [copy])
            part["url"] = actions.url_of(copy)
