from django.apps import AppConfig


class AssistantConfig(AppConfig):
    name = "assistant"
    verbose_name = "Models and usage"

    def ready(self) -> None:
        from assistant.actions import catalog_changes
        from assistant.history import instructions

        catalog_changes.connect()
        instructions.register()
