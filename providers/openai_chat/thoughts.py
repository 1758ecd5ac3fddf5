"""Some models reject the result of a tool unless the thought that led to its call comes back with it."""

import itertools
from collections.abc import Iterator
from typing import Any

from providers.events import ReasoningEnd
from providers.failures import Malformed
from providers.openai_chat.chunks import Delta
from providers.openai_chat.provider_state import keep
from providers.sse import EVENT_BYTES

Detail = dict[str, Any]
FRAGMENT_BYTES = 100  # even an empty one takes memory
STREAMED_FIELDS = {"reasoning.text": "text", "reasoning.summary": "summary"}


class Thought:
    def __init__(self, model: str) -> None:
        self._model = model
        self._field = ""
        self._fragments: list[Detail] = []
        self._size = 0

    def note(self, delta: Delta) -> None:
        if delta.reasoning_content or delta.reasoning:
            self._field = "reasoning_content" if delta.reasoning_content else "reasoning"
        if delta.reasoning_details:
            self._fragments += delta.reasoning_details
            self._size += sum(FRAGMENT_BYTES + len(str(each)) for each in delta.reasoning_details)
            if self._size > EVENT_BYTES:
                raise Malformed

    def end(self) -> Iterator[ReasoningEnd]:
        if self._field or self._fragments:
            metadata = keep(self._model, field=self._field, details=list(_details(self._fragments)))
            self._field, self._fragments = "", []
            yield ReasoningEnd(metadata)


def _details(fragments: list[Detail]) -> Iterator[Detail]:
    """OpenRouter streams a detail in fragments, but its signature holds only for the whole."""
    for (kind, _), run in itertools.groupby(
        fragments, lambda each: (str(each.get("type")), each.get("index"))
    ):
        if field := STREAMED_FIELDS.get(kind):
            yield _merged(list(run), field)
        else:
            yield from run


def _merged(run: list[Detail], field: str) -> Detail:
    detail = {name: value for fragment in run for name, value in fragment.items() if value not in (None, "")}
    return detail | {field: "".join(str(fragment.get(field) or "") for fragment in run)}
