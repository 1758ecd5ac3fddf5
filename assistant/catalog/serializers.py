"""How the API and the chat page are told of a model."""

from typing import Any

from rest_framework import serializers

from assistant.catalog.available import EMBEDDED, AvailableModel


class ModelSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="For a message's `model`. It changes when its provider is renamed.")
    key = serializers.UUIDField(help_text="Likewise, but it never changes or comes to mean another model.")
    label = serializers.CharField()  # type: ignore[assignment]
    detail = serializers.CharField(help_text="Tells it from others with the same label.")
    embedded = serializers.SerializerMethodField()
    assistant = serializers.SerializerMethodField()
    sees_images = serializers.BooleanField()
    calls_tools = serializers.BooleanField()

    def get_embedded(self, model: AvailableModel) -> bool:
        return model.provider.name == EMBEDDED

    def get_assistant(self, model: AvailableModel) -> bool:
        return model.assistant is not None
