from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate


class ConversationsConfig(AppConfig):
    name = "conversations"

    def ready(self) -> None:
        from conversations.attachments.discarding import after_deletion
        from conversations.events import deleting_words
        from conversations.imports.file_notes import drop_stored_notes
        from conversations.search.upkeep import reattach_indexes
        from conversations.storage.counting import attach_counters

        post_delete.connect(after_deletion, sender="conversations.Attachment")
        deleting_words.connect(drop_stored_notes)
        post_migrate.connect(reattach_indexes, sender=self)
        post_migrate.connect(attach_counters, sender=self)
