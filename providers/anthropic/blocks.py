"""The events of one content block, from its start to its stop."""

import json
from collections.abc import Iterator

from providers.anthropic.wire import VENDOR, Block, Delta, Source
from providers.events import (
    Citation,
    Event,
    ReasoningDelta,
    ReasoningEnd,
    TextDelta,
    ToolCallDelta,
    ToolCallStart,
    Working,
)
from providers.typed_events import require

BLOCK_OF_DELTA = {
    "text_delta": "text",
    "citations_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "thinking",
    "input_json_delta": "tool_use",
}
THOUGHTS = ("thinking", "redacted_thinking")
WITH_DELTAS = frozenset(BLOCK_OF_DELTA.values())


class OpenBlock:
    def __init__(self, index: int, block: Block) -> None:
        self._block = block
        self._call = f"call_{index}"
        self._has_arguments = False

    def start(self) -> Iterator[Event]:
        block = self._block
        if block.type == "tool_use":
            require(block.name)
            yield ToolCallStart(self._call, block.name)
        elif block.type == "text" and block.text:
            yield TextDelta(block.text)
        elif block.type in THOUGHTS:
            yield Working(is_reasoning=True)
            if block.thinking:
                yield ReasoningDelta(block.thinking)
        else:
            yield Working()
        if block.type == "text":
            yield from map(_citation, block.citations or ())

    def add(self, delta: Delta) -> Event | None:
        if delta.type not in BLOCK_OF_DELTA or self._block.type not in WITH_DELTAS:
            # Of a kind that we do not show, such as a tool that the vendor runs.
            return Working(is_reasoning=self._block.type in THOUGHTS)
        require(BLOCK_OF_DELTA[delta.type] == self._block.type)
        match delta.type:
            case "text_delta" if delta.text:
                return TextDelta(delta.text)
            case "thinking_delta" if delta.thinking:
                return ReasoningDelta(delta.thinking)
            case "input_json_delta" if delta.partial_json:
                self._has_arguments = True
                return ToolCallDelta(self._call, delta.partial_json)
            case "citations_delta" if delta.citation:
                return _citation(delta.citation)
            case "signature_delta":
                self._block.signature = delta.signature
        return None

    def stop(self) -> Iterator[Event]:
        block = self._block
        if block.type == "thinking":
            yield ReasoningEnd({VENDOR: {"signature": block.signature}} if block.signature else {})
        elif block.type == "redacted_thinking":
            yield ReasoningEnd({VENDOR: {"redactedData": block.data}}) if block.data else Working()
        elif block.type == "tool_use" and not self._has_arguments:
            yield ToolCallDelta(self._call, json.dumps(block.input or {}))


def _citation(source: Source) -> Citation:
    title = source.title or source.document_title or source.url or source.source
    return Citation(title or "Document", source.url)
