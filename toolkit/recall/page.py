"""What one round gives the model. It holds references, which become text only when they are read."""

import json
from dataclasses import dataclass
from uuid import UUID

from assistant.tools.results import LocatedCitation
from conversations.models import Message
from conversations.sources.kinds import MESSAGE, TITLE
from conversations.sources.references import Reference, Source


@dataclass(frozen=True)
class Passage:
    message: Message
    offset: int
    text: str

    @property
    def citation(self) -> LocatedCitation:
        conversation = self.message.conversation_id
        return LocatedCitation(title_of(conversation), f"/c/{conversation}/?message={self.message.pk}")

    def quoted(self, length: int, **more: object) -> str:
        """`length` is that of the message's whole text."""
        message, end = self.message, self.offset + len(self.text)
        facts = {"id": message.pk, "role": message.role, "date": message.created_at.date(), **more}
        if len(self.text) < length:
            facts["characters"] = f"{self.offset} to {end} of {length}"
        reference = Reference(MESSAGE, message.pk, (self.offset, end))
        return f"<message {attributes(**facts)}>\n{reference}\n</message>"


@dataclass(frozen=True)
class Page:
    text: str
    passages: tuple[Passage, ...] = ()
    citations: tuple[LocatedCitation, ...] = ()
    failed: bool = False

    @property
    def sources(self) -> set[Source]:
        found = {(each.message.pk, each.message.conversation_id) for each in self.passages}
        titles = {Source(TITLE, conversation, conversation) for _, conversation in found}
        return titles | {Source(MESSAGE, message, conversation) for message, conversation in found}


def title_of(conversation: UUID) -> str:
    return str(Reference(TITLE, conversation))


def attributes(**values: object) -> str:
    return " ".join(f"{name}={json.dumps(str(value))}" for name, value in values.items())
