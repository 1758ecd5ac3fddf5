"""What one round gives the model."""

import json
from dataclasses import dataclass

from conversations.models import Message
from providers.events import Citation


@dataclass(frozen=True)
class Passage:
    message: Message
    offset: int
    text: str

    @property
    def source(self) -> Citation:
        url = f"/c/{self.message.conversation_id}/?message={self.message.pk}"
        return Citation(self.message.conversation.title or "Untitled conversation", url)

    def quoted(self, length: int, **more: object) -> str:
        """`length` is that of the message's whole text."""
        message = self.message
        facts = {"id": message.pk, "role": message.role, "date": message.created_at.date(), **more}
        if len(self.text) < length:
            facts["characters"] = f"{self.offset} to {self.offset + len(self.text)} of {length}"
        return f"<message {attributes(**facts)}>\n{self.text}\n</message>"


@dataclass(frozen=True)
class Page:
    text: str
    passages: tuple[Passage, ...] = ()
    sources: tuple[Citation, ...] = ()
    failed: bool = False


def attributes(**values: object) -> str:
    return " ".join(f"{name}={json.dumps(str(value), ensure_ascii=False)}" for name, value in values.items())
