"""What a restore must not bring back to a conversation."""

from typing import Any
from uuid import UUID

from django.db.models.signals import post_delete
from django.dispatch import receiver

from conversations import actions, titles, tree  # noqa: F401 - they register their own decisions
from conversations.imports import queue  # noqa: F401
from conversations.models import Attachment, Link, LinkPolicy
from plumbing.journal import rows
from plumbing.journal.decisions import decision

rows.record_deletions(Link)
rows.record_changes(LinkPolicy, "allowed", made_on_demand=True)


@receiver(post_delete, sender=Attachment)
def note_deleted_file(instance: Attachment, origin: object, **_: Any) -> None:
    """Also one that goes with its message, since a backup may have it from before it was sent."""
    if origin is not instance or not instance.message_id:
        file_deleted.record(attachment=instance.pk)


@decision("file_deleted")
def file_deleted(attachment: UUID) -> None:
    """One that is sent goes only with its message. It may have expired in a backup that had it unsent."""
    Attachment.objects.filter(pk=attachment, message=None).delete()
