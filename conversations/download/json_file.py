"""Every branch, in a form that a program can read back."""

import json
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.utils.encoders import JSONEncoder

from conversations.download.document import Document
from conversations.serializers import MessageExcerptSerializer

FORMAT = {"format": "steadychat.conversation", "version": 1}


class FiledMessageSerializer(MessageExcerptSerializer):
    """A message in a downloaded conversation."""

    kept = (
        *("id", "parent", "role", "author", "created_at", "status", "error", "parts", "metadata"),
        *("removed_before", "removed_after", "source_deleted"),
    )


class ConversationFileSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField([FORMAT["format"]])
    version = serializers.ChoiceField([FORMAT["version"]])
    id = serializers.UUIDField()
    title = serializers.CharField()
    created_at = serializers.DateTimeField()
    current = serializers.UUIDField(allow_null=True, help_text="The last message of your branch.")
    holds_recall = serializers.BooleanField(help_text="Its replies may repeat other conversations.")
    # It stays last, since the entries are written into it one by one.
    messages = FiledMessageSerializer(many=True, help_text="A parent comes before its children.")


class JsonFile(Document):
    extension = "json"
    media_type = "application/json"
    separator = ",\n"
    closing = "\n]}\n"
    message_serializer = FiledMessageSerializer

    def message_ids(self) -> list[UUID]:
        return list(self.member.conversation.messages.order_by("position").values_list("pk", flat=True))

    def opening(self) -> str:
        conversation = self.member.conversation
        about = {name: getattr(conversation, name) for name in ("id", "created_at", "holds_recall")}
        empty = ConversationFileSerializer(
            FORMAT | about | {"title": self.title, "current": self.member.current_id, "messages": []}
        )
        return _encode(empty.data).removesuffix("]}") + "\n"

    def entry(self, message: dict[str, Any]) -> str:
        return _encode(message)


def _encode(value: object) -> str:
    return json.dumps(value, cls=JSONEncoder, ensure_ascii=False)
