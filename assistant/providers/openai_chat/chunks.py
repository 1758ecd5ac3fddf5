"""The shape of what servers send. Fields that no reply should fail over are `Any`, and checked when used."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from assistant.providers.failures import Malformed

MOST_CALLS = 2**16


class Function(Struct):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class CallPiece(Struct):
    index: Annotated[int, Meta(ge=-1, lt=MOST_CALLS)] | None = None
    id: str | None = None
    function: Function | None = None
    extra_content: dict[str, Any] | None = None  # holds Gemini's thought signature

    @property
    def name(self) -> str:
        return (self.function and self.function.name) or ""

    @property
    def arguments(self) -> str:
        arguments = self.function and self.function.arguments
        return json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""


class Block(Struct):
    """Mistral's reasoning models send their content as a list of these."""

    text: str | None = None
    thinking: "str | list[Block] | None" = None

    @property
    def thought(self) -> str:
        if isinstance(self.thinking, list):
            return "".join(block.text or "" for block in self.thinking)
        return self.thinking or ""


class Delta(Struct):
    content: str | list[Block] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    reasoning_details: list[dict[str, Any]] | None = None
    tool_calls: list[CallPiece] | None = None
    annotations: Any = None


class Choice(Struct):
    delta: Delta | None = None
    message: Delta | None = None  # from a server that ignores `stream`
    finish_reason: str | None = None
    error: Any = None


class Chunk(Struct):
    kind: Any = field(default=None, name="object")
    choices: list[Choice] | None = None
    usage: Any = None
    citations: Any = None
    error: Any = None


_decode = msgspec.json.Decoder(Chunk).decode


def parse(payload: bytes) -> Chunk:
    try:
        try:
            chunk = _decode(payload)
        except ValueError:  # msgspec refuses lone surrogates and broken UTF-8, which models do emit
            chunk = msgspec.convert(_leniently(payload), Chunk)
        return Chunk(error=_leniently(payload)) if chunk.kind == "error" else chunk
    except (ValueError, RecursionError):
        raise Malformed from None


def _leniently(payload: bytes) -> Any:
    match document := json.loads(payload.decode(errors="replace")):
        case [{"error": _} as error]:  # as Gemini wraps it
            return error
    return document
