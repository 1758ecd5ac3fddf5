"""The fields that we read of what the Responses API sends."""

from typing import Any

from msgspec import Struct

from providers.typed_events import Index, Tokens

VENDOR = "openai"  # our key in a part's metadata
GAP = "\n\n"  # what we put between two messages, or two parts of a thought
PHASES = ("commentary", "final_answer")  # of a message: a remark on the way, or the answer


class Annotation(Struct):
    url: str | None = None
    title: str | None = None
    filename: str | None = None


class Part(Struct):
    type: str
    text: str | None = None
    refusal: str | None = None
    annotations: tuple[Annotation, ...] | None = None

    @property
    def words(self) -> str:
        return self.text or self.refusal or ""


class Item(Struct):
    type: str
    id: str | None = None
    content: tuple[Part, ...] | None = None
    summary: tuple[Part, ...] | None = None
    encrypted_content: str | None = None
    phase: str | None = None
    name: str | None = None
    arguments: Any = None  # text for a function, but not for every tool of the vendor's own


class InputDetails(Struct):
    cached_tokens: Tokens | None = None
    cache_write_tokens: Tokens | None = None


class Usage(Struct):
    input_tokens: Tokens | None = None
    input_tokens_details: InputDetails | None = None
    output_tokens: Tokens | None = None


class IncompleteDetails(Struct):
    reason: str | None = None


class Counted(Struct):
    usage: Usage | None = None


class Ending(Counted):
    """What may still be readable of a terminal event whose output is not."""

    response: Counted | None = None


class Response(Counted):
    status: str | None = None
    output: list[Item] | None = None
    incomplete_details: IncompleteDetails | None = None
    error: Any = None


class Payload(Response):
    """An event, or with no type the whole response from a server that ignores `stream`."""

    type: str = ""
    output_index: Index | None = None
    item_id: str | None = None
    content_index: Index = 0
    summary_index: Index = 0
    delta: str | None = None
    text: str | None = None
    refusal: str | None = None
    arguments: str | None = None
    annotation: Annotation | None = None
    part: Part | None = None
    item: Item | None = None
    response: Response | None = None
    code: Any = None
    message: Any = None
