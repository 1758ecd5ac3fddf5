"""OpenAI's Chat Completions, which Ollama, llama.cpp, vLLM and many others speak too."""

import json
from collections.abc import AsyncGenerator, Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from assistant.providers import http
from assistant.providers.base import Provider
from assistant.providers.events import Event, Finish, FinishReason, ReasoningDelta, TokenCount
from assistant.providers.failures import Malformed, refusal
from assistant.providers.prompt import Request
from assistant.providers.think_tags import ThinkTags

FINISH_REASONS: dict[str, FinishReason] = {
    "stop": "stop",
    "length": "length",
    "content_filter": "content-filter",
    "tool_calls": "tool-calls",
}

Tokens = Annotated[int, Meta(ge=0, lt=2**40)]


class Delta(Struct):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None


class Choice(Struct):
    delta: Delta | None = None
    message: Delta | None = None  # from a server that ignores `stream`
    finish_reason: str | None = None


class Usage(Struct):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None


class Chunk(Struct):
    choices: list[Choice] | None = None
    usage: Usage | None = None
    error: Any = None


_decode = msgspec.json.Decoder(Chunk).decode


def _parse(payload: bytes) -> Chunk:
    try:
        try:
            return _decode(payload)
        except ValueError:  # msgspec refuses lone surrogates and broken UTF-8, which models do emit
            return msgspec.convert(json.loads(payload.decode(errors="replace")), Chunk)
    except (ValueError, RecursionError):
        raise Malformed from None


class ChatTranslator:
    def __init__(self) -> None:
        self.done = False
        self._think_tags = ThinkTags()
        self._finish: Finish | None = None

    @property
    def finished(self) -> bool:
        return self.done or self._finish is not None

    def read(self, payload: bytes) -> Iterator[Event]:
        self.done = self.done or payload.strip() == b"[DONE]"
        if self.done or not payload.strip():
            return
        chunk = _parse(payload)
        if chunk.error:
            status = chunk.error.get("code") if isinstance(chunk.error, dict) else None
            raise refusal(status if isinstance(status, int) and 400 <= status < 600 else None, payload)
        if chunk.choices:
            yield from self._read_choice(chunk.choices[0])
        if (
            chunk.usage
            and chunk.usage.prompt_tokens is not None
            and chunk.usage.completion_tokens is not None
        ):
            yield TokenCount(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)

    def close(self) -> Iterator[Event]:
        yield from self._think_tags.close()
        if self.finished:  # held until now, since the usage comes after it
            yield self._finish or Finish("other")

    def _read_choice(self, choice: Choice) -> Iterator[Event]:
        if delta := choice.delta or choice.message:
            if reasoning := delta.reasoning_content or delta.reasoning:
                yield ReasoningDelta(reasoning)
            if text := delta.content or delta.refusal:
                yield from self._think_tags.feed(text)
        if choice.finish_reason == "error":
            raise refusal(None, b"")
        if choice.finish_reason:
            self._finish = Finish(FINISH_REASONS.get(choice.finish_reason, "other"))


class OpenAIChat(Provider):
    name = "openai"

    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        body = {
            "model": self.model,
            "messages": [{"role": message.role, "content": message.text} for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        headers = {"Authorization": f"Bearer {self.options.api_key}"} if self.options.api_key else {}
        return http.post(
            http.address(self.options.base_url, "chat/completions"), headers, body, ChatTranslator()
        )
