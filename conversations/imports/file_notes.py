"""A summary names files that were left out, with their conversations. Those notes go with a conversation."""

from typing import Any
from uuid import UUID

from accounts.models import User
from conversations.imports.summary import Summary
from conversations.models import Import


def drop_stored_notes(conversation: UUID, **_: Any) -> None:
    imports = Import.objects.filter(user__memberships__conversation=conversation)
    for job in imports.filter(summary__icontains=str(conversation)).select_for_update(of=["self"]):
        notes = job.summary["file_names"]
        job.summary["file_names"] = [note for note in notes if note["conversation"] != str(conversation)]
        job.save(update_fields=["summary"])


def drop_stale_notes(summary: Summary, user: User) -> None:
    """For an import under way, which would store them again."""
    if named := {note.conversation for note in summary.file_names if note.conversation}:
        left = {None, *user.memberships.filter(conversation__in=named).values_list("conversation", flat=True)}
        summary.file_names = [note for note in summary.file_names if note.conversation in left]
