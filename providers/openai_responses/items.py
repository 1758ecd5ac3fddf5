"""Holds each output item to what was streamed of it.

The API says every text up to five times: in deltas, and again when the text, its part, its item
and the response are done. Only a digest is kept to compare them, so length costs no memory.
"""

from collections.abc import Iterator
from hashlib import blake2b

from providers.events import (
    Citation,
    Event,
    ReasoningDelta,
    ReasoningEnd,
    TextDelta,
    TextEnd,
    ToolCallDelta,
    ToolCallStart,
)
from providers.failures import Malformed
from providers.openai_responses.wire import GAP, PHASES, VENDOR, Annotation, Item, Part
from providers.prompt import Metadata
from providers.typed_events import Inconsistent, require

Place = tuple[str, int]  # a part's type and index

ITEM_OF_PART = {
    "output_text": "message",
    "refusal": "message",
    "summary_text": "reasoning",
    "reasoning_text": "reasoning",
    "arguments": "function_call",
}
SHOWN_ITEMS = frozenset(ITEM_OF_PART.values())


class Tally:
    """Of the whole response, for its items to share."""

    def __init__(self, most_parts: int) -> None:
        self.has_answer = False
        self._parts_left = most_parts

    def count_part(self) -> None:
        """Bounded indexes alone would allow their product."""
        self._parts_left -= 1
        require(self._parts_left >= 0)


class StreamedPart:
    __slots__ = ("_digest", "citations", "is_empty")

    def __init__(self) -> None:
        self._digest: blake2b | bytes = blake2b(digest_size=16)  # bytes once the part is done
        self.is_empty = True
        self.citations = 0

    def add(self, text: str) -> None:
        if isinstance(self._digest, bytes):
            raise Inconsistent
        self._digest.update(_units(text))
        self.is_empty = self.is_empty and not text

    def settle(self, text: str) -> None:
        if not isinstance(self._digest, bytes):
            self._digest = self._digest.digest()
        require(self._digest == blake2b(_units(text), digest_size=16).digest())


class StreamedItem:
    __slots__ = (
        "_id",
        "_number",
        "_parts",
        "_phase",
        "_sealed",
        "_tally",
        "_what",
        "has_text",
        "index",
        "is_done",
        "type",
    )

    def __init__(self, number: int, index: int, item: Item, tally: Tally) -> None:
        self.type = kind_of(item)
        self.is_done = False
        self.has_text = False
        self.index = index
        self._number = number
        self._tally = tally
        self._id = hash(item.id) if item.id else None
        self._what = _what(item)
        self._parts: dict[Place, StreamedPart] = {}
        self._phase = item.phase
        self._sealed = False

    @property
    def refuses(self) -> bool:
        return any(kind == "refusal" and not part.is_empty for (kind, _), part in self._parts.items())

    def goes_by(self, item_id: str | None) -> bool:
        return not item_id or self._id is None or hash(item_id) == self._id

    def start(self, item: Item) -> Iterator[Event]:
        if self.type == "function_call":
            require(item.name)
            yield ToolCallStart(self._call, item.name or "")
        for place, part in _parts_of(item).items():
            yield from self.start_part(place, part)

    def start_part(self, place: Place, part: Part) -> Iterator[Event]:
        require(self._part(place).is_empty)
        yield from self.write(place, part.words)
        yield from self._new_citations(place, part)

    def write(self, place: Place, text: str) -> tuple[Event, ...]:
        require(not self.is_done)
        part = self._part(place)
        gap = GAP if part.is_empty and self._wants_a_gap else ""
        part.add(text)
        if not text:
            return ()
        self.has_text = True
        if self.type == "message":
            self._tally.has_answer = True
            return (TextDelta(gap + text),)
        if self.type == "reasoning":
            return (ReasoningDelta(gap + text),)
        return (ToolCallDelta(self._call, text),)

    def cite(self, place: Place, annotation: Annotation) -> Iterator[Event]:
        self._part(place).citations += 1
        if title := annotation.title or annotation.filename or annotation.url:
            yield Citation(title, annotation.url)

    def settle_part(self, place: Place, part: Part, *, may_be_new: bool = True) -> Iterator[Event]:
        """Some servers send a text or arguments only whole. Reasoning has to have been streamed."""
        streamed = self._part(place)
        if may_be_new and part.words and streamed.is_empty and self.type != "reasoning":
            yield from self.write(place, part.words)
        streamed.settle(part.words)
        yield from self._new_citations(place, part)

    def settle(self, item: Item) -> Iterator[Event]:
        require(_what(item) == self._what)
        parts, may_be_new = _parts_of(item), not self.has_text
        require(all(place in parts or part.is_empty for place, part in self._parts.items()))
        for place, part in parts.items():
            yield from self.settle_part(place, part, may_be_new=may_be_new)
        if self.type == "reasoning":
            yield from self._end_thought(item)
        elif self.type == "message" and self.has_text and not self.is_done:
            yield from _end_text(item.phase or self._phase)
        self.is_done = True

    def _end_thought(self, item: Item) -> Iterator[Event]:
        """A second time if the encrypted reasoning comes only with the terminal event."""
        metadata = _metadata(item)
        ends_now = not self.is_done and (metadata or self.has_text)
        if ends_now or (metadata and item.encrypted_content and not self._sealed):
            self._sealed = bool(item.encrypted_content)
            yield ReasoningEnd(metadata)

    def _new_citations(self, place: Place, part: Part) -> Iterator[Event]:
        for annotation in (part.annotations or ())[self._part(place).citations :]:
            yield from self.cite(place, annotation)

    def _part(self, place: Place) -> StreamedPart:
        if place not in self._parts:
            require(ITEM_OF_PART[place[0]] == self.type)
            self._tally.count_part()
            self._parts[place] = StreamedPart()
        return self._parts[place]

    @property
    def _wants_a_gap(self) -> bool:
        """Each message is a paragraph of its own, and so is each part of a thought."""
        if self.type == "message":
            return self._tally.has_answer and not self.has_text
        return self.has_text

    @property
    def _call(self) -> str:
        return f"call_{self._number}"


def kind_of(item: Item) -> str:
    return item.type if item.type in SHOWN_ITEMS else "other"


def _end_text(phase: str | None) -> Iterator[Event]:
    if phase in PHASES:
        yield TextEnd({VENDOR: {"phase": phase}})


def _units(text: str) -> bytes:
    """UTF-16, in which a character equals its two halves from two deltas."""
    return text.encode("utf-16", "surrogatepass")[2:]


def _what(item: Item) -> int:
    return hash((item.type, item.name) if item.type == "function_call" else item.type)


def _parts_of(item: Item) -> dict[Place, Part]:
    if item.type not in SHOWN_ITEMS:
        return {}
    if item.type == "function_call":
        if not isinstance(item.arguments, str | None):
            raise Malformed
        return {("arguments", 0): Part("arguments", item.arguments)}
    numbered = [*enumerate(item.summary or ()), *enumerate(item.content or ())]
    if item.type == "reasoning":  # under a type that we do not know, it cannot have been streamed
        require(all(part.type in ITEM_OF_PART for _, part in numbered if part.words))
    return {(part.type, index): part for index, part in numbered if part.type in ITEM_OF_PART}


def _metadata(item: Item) -> Metadata:
    """Nothing is stored at the provider, so a thought can go back only encrypted or in full."""
    if item.id and item.encrypted_content:
        return {VENDOR: {"itemId": item.id, "reasoningEncryptedContent": item.encrypted_content}}
    if item.id and any(part.words for part in item.content or ()):
        return {VENDOR: {"itemId": item.id}}
    return {}
