"""What comes out of a provider, in no vendor's terms."""

from dataclasses import dataclass, field
from typing import Literal

from providers.prompt import Metadata

SOURCE_CHARACTERS = 8000

FinishReason = Literal["stop", "length", "content-filter", "tool-calls", "other"]


@dataclass(frozen=True, slots=True)
class TextDelta:
    text: str


@dataclass(frozen=True, slots=True)
class TextEnd:
    """Closes a text, with what must be sent back with it. A text with nothing to send back needs none."""

    metadata: Metadata


@dataclass(frozen=True, slots=True)
class ReasoningDelta:
    text: str


@dataclass(frozen=True, slots=True)
class ReasoningEnd:
    """Closes a thought, which may have had no text, with what must be sent back with it."""

    metadata: Metadata


@dataclass(frozen=True, slots=True)
class Citation:
    title: str
    url: str | None = None  # None for a document

    def as_frame(self, source_id: str) -> dict[str, str]:
        """A link leads to the web, or to one of our own conversations."""
        head = {"sourceId": source_id, "title": self.title[:SOURCE_CHARACTERS]}
        url = self.url or ""
        if url.lower().startswith(("http://", "https://", "/c/")) and len(url) <= SOURCE_CHARACTERS:
            return {"type": "source-url", "url": url} | head
        return {"type": "source-document", "mediaType": "text/plain"} | head


@dataclass(frozen=True, slots=True)
class ToolCallStart:
    id: str  # unique within the call to the provider
    name: str
    metadata: Metadata = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ToolCallDelta:
    """A piece of a call's arguments, as JSON. They count as whole only after the `Finish`."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class TokenCount:
    """The call's totals so far, cached and reasoning tokens included. A later count replaces this one."""

    input: int
    output: int
    cache_read: int = 0  # the part of `input` that came from the provider's prompt cache
    cache_write: int = 0  # the part of `input` that was stored there, where that costs extra


@dataclass(frozen=True, slots=True)
class Working:
    """Real progress that has nothing to show, such as a piece of a long prompt being read."""

    is_reasoning: bool = False  # a thought is open, so a long silence may follow


@dataclass(frozen=True, slots=True)
class Omitted:
    """This many of the oldest messages did not fit the model's context."""

    messages: int


@dataclass(frozen=True, slots=True)
class Finish:
    """The provider's own word that it is done, and the last event. A refusal is a `content-filter`."""

    reason: FinishReason


Event = (
    TextDelta
    | TextEnd
    | ReasoningDelta
    | ReasoningEnd
    | Citation
    | ToolCallStart
    | ToolCallDelta
    | TokenCount
    | Working
    | Omitted
    | Finish
)
