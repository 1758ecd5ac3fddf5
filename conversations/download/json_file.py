"""Every branch, in a form that a program can read back."""

import json
from typing import Any
from uuid import UUID

from rest_framework.utils.encoders import JSONEncoder

from conversations.download.document import Document

FORMAT = {"format": "steadychat.conversation", "version": 1}
MESSAGE_FIELDS = ("id", "parent", "role", "author", "created_at", "status", "error", "parts", "metadata")


class JsonFile(Document):
    extension = "json"
    media_type = "application/json"
    separator = ",\n"
    closing = "\n]}\n"

    def message_ids(self) -> list[UUID]:
        return list(self.member.conversation.messages.order_by("position").values_list("pk", flat=True))

    def opening(self) -> str:
        conversation = self.member.conversation
        about = {"id": conversation.pk, "title": self.title, "created_at": conversation.created_at}
        head = _encode(FORMAT | about | {"current": self.member.current_id, "messages": []})
        return head.removesuffix("]}") + "\n"

    def entry(self, message: dict[str, Any]) -> str:
        return _encode({field: message[field] for field in MESSAGE_FIELDS})


def _encode(value: object) -> str:
    return json.dumps(value, cls=JSONEncoder, ensure_ascii=False)
