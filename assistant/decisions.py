"""What a restore must not put on offer again."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models.signals import post_save
from django.dispatch import receiver

from assistant.catalog.available import default_row
from assistant.models import ChatModel, Endpoint, McpServer, Preferences, SavedAssistant
from conversations.models import model_key
from plumbing.journal import rows
from plumbing.journal.decisions import decision

rows.record_deletions(SavedAssistant, Endpoint, ChatModel, McpServer)
rows.record_changes(Preferences, "recall", emptied=["instructions"], made_on_demand=True)
rows.record_changes(SavedAssistant, reset={"group": None})
rows.record_changes(Endpoint, reset={"sealed_key": ""})
rows.record_changes(ChatModel, "enabled", "for_everyone")
rows.record_changes(
    McpServer,
    "enabled",
    "for_everyone",
    reset={"sealed_key": "", "without_approval": "", "safe_to_repeat": ""},
)
rows.record_relations(ChatModel.groups, McpServer.groups)


@receiver(post_save, sender=ChatModel)
def note_first_save(instance: ChatModel, created: bool, **_: Any) -> None:
    """The model in the settings is open to everyone until it gets a row."""
    if created and not instance.endpoint_id and not (instance.enabled and instance.for_everyone):
        default_model_closed.record(
            row=instance.pk, enabled=instance.enabled, for_everyone=instance.for_everyone
        )


@decision("default_model_closed")
def default_model_closed(row: UUID, enabled: bool, for_everyone: bool) -> None:
    if row == model_key(settings.MODEL):
        model = default_row(settings.MODEL)
        model.enabled, model.for_everyone = enabled, for_everyone
        model.save()
