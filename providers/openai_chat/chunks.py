"""The shape of what servers send. Fields that no reply should fail over are `Any`, and checked when used."""

import json
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from providers.decoding import decode
from providers.failures import Malformed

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
    system_fingerprint: Any = None
    citations: Any = None
    x_groq: Any = None  # may hold why Groq ended the stream early
    error: Any = None

    @property
    def failure(self) -> Any:
        in_choice = self.choices and self.choices[0].error
        in_extension = isinstance(self.x_groq, dict) and self.x_groq.get("error")
        return self.error or in_choice or in_extension


def parse(payload: bytes) -> Chunk:
    if payload.startswith(b"["):
        return _unwrapped_error(decode(payload, list[Chunk]))
    chunk = decode(payload, Chunk)
    return Chunk(error=decode(payload, dict)) if chunk.kind == "error" else chunk


def _unwrapped_error(chunks: list[Chunk]) -> Chunk:
    """Gemini sends one in a list."""
    if len(chunks) != 1 or not chunks[0].error:
        raise Malformed
    return chunks[0]
