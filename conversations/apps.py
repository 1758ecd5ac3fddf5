from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save


class ConversationsConfig(AppConfig):
    name = "conversations"

    def ready(self) -> None:
        from conversations.actions import stop_replies_if_deactivated
        from conversations.attachments.discarding import discard
        from conversations.search.upkeep import reattach_indexes

        post_delete.connect(discard, sender="conversations.Attachment")
        post_save.connect(stop_replies_if_deactivated, sender="accounts.User")
        post_migrate.connect(reattach_indexes, sender=self)
