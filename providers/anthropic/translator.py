"""Turns the payloads of the Messages API into events, without any I/O."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import asdict

from providers.anthropic.blocks import OpenBlock
from providers.anthropic.wire import Block, Message, Payload, Usage
from providers.base import ProviderError
from providers.events import Event, Finish, FinishReason, TextDelta, TokenCount
from providers.failures import Malformed, refusal
from providers.typed_events import MOST_INDEXES, Inconsistent, decode_event, require

MOST_OPEN_BLOCKS = 128  # Anthropic keeps one open, but a gateway may interleave parallel calls

FINISH_REASONS: dict[str, FinishReason] = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_use": "tool-calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content-filter",
}
STATUS_OF_ERROR = {
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "api_error": 500,
    "timeout_error": 504,
    "overloaded_error": 529,
}


class MessagesTranslator:
    def __init__(self, prefill: str = "") -> None:
        self.done = False
        self._started = False
        self._blocks = 0
        self._open: dict[int | None, OpenBlock] = {}
        self._tokens: dict[str, int] = {}
        self._stop_reason: str | None = None
        self._space_said = prefill[len(prefill.rstrip()) :]

    @property
    def finished(self) -> bool:
        return self.done

    def read(self, payload: bytes) -> Iterable[Event]:
        event = None if self.done else decode_event(payload, Payload, READERS)
        if event is None or event.type not in READERS:
            return ()
        events = READERS[event.type](self, event)
        return self._skip_space(events) if self._space_said else events

    def close(self) -> Iterable[Event]:
        return ()

    def _message_start(self, event: Payload) -> Iterator[Event]:
        if event.message is None:
            raise Malformed
        return self._begin(event.message)

    def _block_start(self, event: Payload) -> Iterator[Event]:
        if event.content_block is None:
            raise Malformed
        require(self._started and not self._stop_reason and event.index == self._blocks)
        require(len(self._open) < MOST_OPEN_BLOCKS)
        self._open[event.index] = block = self._next_block(event.content_block)
        return block.start()

    def _block_delta(self, event: Payload) -> Iterable[Event]:
        if event.delta is None:
            raise Malformed
        require(event.index in self._open and not self._stop_reason)
        added = self._open[event.index].add(event.delta)
        return (added,) if added else ()

    def _block_stop(self, event: Payload) -> Iterator[Event]:
        require(event.index in self._open)
        return self._open.pop(event.index).stop()

    def _message_delta(self, event: Payload) -> Iterator[Event]:
        self._stop_reason = (event.delta and event.delta.stop_reason) or self._stop_reason
        return self._count(event.usage)

    def _message_stop(self, _: Payload) -> Iterator[Event]:
        self.done = True
        if not (self._started and self._stop_reason):
            raise Inconsistent
        reason = FINISH_REASONS.get(self._stop_reason, "other")
        require(not self._open or reason in ("length", "content-filter"))  # only these cut a block short
        yield Finish(reason)

    def _whole_message(self, message: Payload) -> Iterator[Event]:
        yield from self._begin(message)
        self._stop_reason = message.stop_reason
        yield from self._message_stop(message)

    def _error(self, event: Payload) -> Iterable[Event]:
        if event.type or event.error:
            raise _failure(event.error)
        return ()

    def _begin(self, message: Message) -> Iterator[Event]:
        require(not self._started)
        self._started = True
        for block in map(self._next_block, message.content or ()):
            yield from block.start()
            yield from block.stop()
        yield from self._count(message.usage)

    def _next_block(self, block: Block) -> OpenBlock:
        self._blocks += 1
        require(self._blocks <= MOST_INDEXES)
        return OpenBlock(self._blocks - 1, block)

    def _count(self, usage: Usage | None) -> Iterator[Event]:
        """Each figure is a total, and stands until another takes its place."""
        self._tokens |= {name: count for name, count in asdict(usage or Usage()).items() if count is not None}
        if usage and {"input_tokens", "output_tokens"} <= self._tokens.keys():
            output = self._tokens["output_tokens"]
            yield TokenCount(
                sum(self._tokens.values()) - output,
                output,
                cache_read=self._tokens.get("cache_read_input_tokens", 0),
                cache_write=self._tokens.get("cache_creation_input_tokens", 0),
            )

    def _skip_space(self, events: Iterable[Event]) -> Iterator[Event]:
        """A prefill is sent without the white space at its end, so the model may say that again."""
        for event in events:
            if not isinstance(event, TextDelta):
                yield event
                continue
            text = event.text
            while text and self._space_said:
                repeats = text[0] == self._space_said[0]
                text, self._space_said = (text[1:], self._space_said[1:]) if repeats else (text, "")
            if text:
                yield TextDelta(text)


READERS: dict[str, Callable[[MessagesTranslator, Payload], Iterable[Event]]] = {
    "message_start": MessagesTranslator._message_start,
    "content_block_start": MessagesTranslator._block_start,
    "content_block_delta": MessagesTranslator._block_delta,
    "content_block_stop": MessagesTranslator._block_stop,
    "message_delta": MessagesTranslator._message_delta,
    "message_stop": MessagesTranslator._message_stop,
    "message": MessagesTranslator._whole_message,
    "error": MessagesTranslator._error,
    "": MessagesTranslator._error,  # a gateway's error may have no type
}


def _failure(error: Any) -> ProviderError:
    kind = error.get("type") if isinstance(error, dict) else None
    return refusal(STATUS_OF_ERROR.get(str(kind)), json.dumps(error).encode())
