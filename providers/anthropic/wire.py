"""The fields that we read of what the Messages API sends."""

from typing import Any

from msgspec import Struct

from providers.typed_events import Index, Tokens

VENDOR = "anthropic"  # our key in a part's metadata


class Source(Struct):
    url: str | None = None
    title: str | None = None
    document_title: str | None = None
    source: str | None = None


class Block(Struct):
    type: str
    text: str = ""
    citations: list[Source] | None = None
    thinking: str = ""
    signature: str | None = None
    data: Any = None  # of redacted thinking
    name: str = ""
    input: Any = None


class Delta(Struct):
    """To a block, or to the message."""

    type: str = ""
    text: str = ""
    citation: Source | None = None
    thinking: str = ""
    signature: str = ""
    partial_json: str = ""
    stop_reason: str | None = None


class Usage(Struct):
    input_tokens: Tokens | None = None  # only those that no cache took or gave
    cache_creation_input_tokens: Tokens | None = None
    cache_read_input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None


class Message(Struct):
    content: list[Block] | None = None
    stop_reason: str | None = None
    usage: Usage | None = None


class Payload(Message):
    """An event, or the whole message from a server that ignores `stream`."""

    type: str = ""
    index: Index | None = None
    delta: Delta | None = None
    content_block: Block | None = None
    message: Message | None = None
    error: Any = None
