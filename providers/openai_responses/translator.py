"""Turns the payloads of the Responses API into events, without any I/O.

Each payload is checked in full before any of its text is passed on.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from providers.base import ProviderError
from providers.decoding import decode
from providers.events import Event, Finish, FinishReason, TokenCount, Working
from providers.failures import Malformed, refusal
from providers.openai_responses.items import ITEM_OF_PART, Place, StreamedItem
from providers.openai_responses.output import StreamedOutput
from providers.openai_responses.wire import Counted, Ending, InputDetails, Part, Payload, Response
from providers.typed_events import Inconsistent, decode_event, require

PART_OF_EVENT = {
    "response.output_text": "output_text",
    "response.refusal": "refusal",
    "response.reasoning_summary_text": "summary_text",
    "response.reasoning_text": "reasoning_text",
    "response.function_call_arguments": "arguments",
}
STATUS_OF_ERROR = {
    "invalid_api_key": 401,
    "rate_limit_exceeded": 429,
    "too_many_requests": 429,
    "server_error": 500,
    "server_is_overloaded": 503,
    "slow_down": 503,
}


class ResponsesTranslator:
    def __init__(self) -> None:
        self.done = False
        self._output = StreamedOutput()

    @property
    def finished(self) -> bool:
        return self.done

    def read(self, payload: bytes) -> Iterable[Event]:
        try:
            event = None if self.done else decode_event(payload, Payload, READERS)
        except Malformed:
            return _count_and_fail(payload)
        return READERS[event.type](self, event) if event and event.type in READERS else ()

    def close(self) -> Iterable[Event]:
        return ()

    def _item_added(self, event: Payload) -> Iterable[Event]:
        if event.item is None:
            return ()
        events = [*self._output.add(event.output_index, event.item).start(event.item)]
        return [Working(is_reasoning=event.item.type == "reasoning"), *events]

    def _item_done(self, event: Payload) -> Iterable[Event]:
        if event.item is None:
            raise Malformed
        events = [*self._output.settle(event.output_index, event.item)]
        return events or ([Working()] if event.item.type == "reasoning" else [])

    def _part_added(self, event: Payload) -> Iterable[Event]:
        if event.part is None or event.part.type not in ITEM_OF_PART:
            return ()
        item = self._open_item(event.part.type, event)
        return [*item.start_part(_place(event.part.type, event), event.part)]

    def _part_done(self, event: Payload) -> Iterable[Event]:
        if event.part is None or event.part.type not in ITEM_OF_PART:
            return ()
        item = self._open_item(event.part.type, event)
        return [*item.settle_part(_place(event.part.type, event), event.part)]

    def _text_delta(self, event: Payload) -> Iterable[Event]:
        if event.delta is None:
            raise Malformed
        kind = _kind(event)
        return self._open_item(kind, event).write(_place(kind, event), event.delta)

    def _text_done(self, event: Payload) -> Iterable[Event]:
        part = Part(_kind(event), event.text or event.refusal or event.arguments)
        return [*self._open_item(part.type, event).settle_part(_place(part.type, event), part)]

    def _annotation_added(self, event: Payload) -> Iterable[Event]:
        if event.annotation is None:
            return ()
        item = self._open_item("output_text", event)
        return [*item.cite(_place("output_text", event), event.annotation)]

    def _error(self, event: Payload) -> Iterable[Event]:
        raise _failure(event.error or {"code": event.code, "message": event.message})

    def _terminal(self, event: Payload) -> Iterator[Event]:
        if (response := event.response) is None:
            raise Malformed
        yield from _count(response)
        # Some servers call every ending "completed", and tell the truth in its status.
        named = event.type.removeprefix("response.")
        yield from self._end(response, (response.status or named) if named == "completed" else named)

    def _whole_response(self, response: Payload) -> Iterator[Event]:
        if response.status is None and not response.error:
            return
        yield from _count(response)
        if response.status in ("completed", "incomplete") and not self._output.items:
            for index, item in enumerate(response.output or ()):
                streamed = self._output.add(index, item)
                yield from [*streamed.start(item), *streamed.settle(item)]
        yield from self._end(response, response.status)

    def _end(self, response: Response, status: str | None) -> Iterator[Event]:
        self.done = True
        if response.error or status not in ("completed", "incomplete"):
            raise _failure(response.error)
        cut_short = _why_incomplete(response) if status == "incomplete" else None
        if response.output:
            yield from [*self._output.settle_all(response.output)]
        else:  # gateways do not repeat the output, and a filter may withhold it
            require(cut_short or all(item.is_done for item in self._output.items))
        yield Finish(cut_short or self._why_completed())

    def _why_completed(self) -> FinishReason:
        if any(item.refuses for item in self._output.items):
            return "content-filter"
        return "tool-calls" if any(item.type == "function_call" for item in self._output.items) else "stop"

    def _open_item(self, kind_of_part: str, event: Payload) -> StreamedItem:
        item = self._output.find(ITEM_OF_PART[kind_of_part], event.output_index, event.item_id)
        if item is None or item.is_done:
            raise Inconsistent
        return item


READERS: dict[str, Callable[[ResponsesTranslator, Payload], Iterable[Event]]] = {
    "response.output_item.added": ResponsesTranslator._item_added,
    "response.output_item.done": ResponsesTranslator._item_done,
    "response.content_part.added": ResponsesTranslator._part_added,
    "response.content_part.done": ResponsesTranslator._part_done,
    "response.reasoning_summary_part.added": ResponsesTranslator._part_added,
    "response.reasoning_summary_part.done": ResponsesTranslator._part_done,
    **{f"{name}.delta": ResponsesTranslator._text_delta for name in PART_OF_EVENT},
    **{f"{name}.done": ResponsesTranslator._text_done for name in PART_OF_EVENT},
    "response.output_text.annotation.added": ResponsesTranslator._annotation_added,
    "response.completed": ResponsesTranslator._terminal,
    "response.incomplete": ResponsesTranslator._terminal,
    "response.failed": ResponsesTranslator._terminal,
    "error": ResponsesTranslator._error,
    "": ResponsesTranslator._whole_response,
}


def _kind(event: Payload) -> str:
    return PART_OF_EVENT[event.type.rpartition(".")[0]]


def _place(kind: str, event: Payload) -> Place:
    return kind, event.summary_index if kind == "summary_text" else event.content_index


def _count(response: Counted) -> Iterator[Event]:
    """Comes before any check, since the tokens are spent whatever comes of the rest."""
    if (usage := response.usage) and usage.input_tokens is not None and usage.output_tokens is not None:
        details = usage.input_tokens_details or InputDetails()
        read = min(details.cached_tokens or 0, usage.input_tokens)
        written = min(details.cache_write_tokens or 0, usage.input_tokens - read)
        yield TokenCount(usage.input_tokens, usage.output_tokens, cache_read=read, cache_write=written)


def _count_and_fail(payload: bytes) -> Iterator[Event]:
    ending = decode(payload, Ending)
    yield from _count(ending.response or ending)
    raise Malformed


def _why_incomplete(response: Response) -> FinishReason:
    """Whatever else stopped it early was a limit of some kind."""
    details = response.incomplete_details
    return "content-filter" if details and details.reason == "content_filter" else "length"


def _failure(error: Any) -> ProviderError:
    """Judged by the error alone, since the output beside it could hold any words."""
    names = [str(error.get(key)) for key in ("code", "type")] if isinstance(error, dict) else []
    status = next((STATUS_OF_ERROR[name] for name in names if name in STATUS_OF_ERROR), None)
    return refusal(status, json.dumps(error).encode())
