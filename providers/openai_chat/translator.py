"""Turns the payloads of one response into events, without any I/O."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeGuard

from providers.base import ProviderError
from providers.events import Citation, Event, Finish, FinishReason, ReasoningDelta, TextDelta, TokenCount
from providers.failures import refusal
from providers.openai_chat.chunks import Block, CallPiece, Choice, Chunk, Delta, parse
from providers.openai_chat.thoughts import Thought
from providers.openai_chat.tool_calls import ToolCalls
from providers.think_tags import ThinkTags

FINISH_REASONS: dict[str, FinishReason] = {
    "stop": "stop",
    "eos": "stop",
    "eos_token": "stop",
    "end_turn": "stop",
    "stop_sequence": "stop",
    "tool_calls": "stop",  # whether there are calls decides, since servers get it wrong both ways
    "length": "length",
    "max_tokens": "length",
    "model_length": "length",
    "content_filter": "content-filter",
    "sensitive": "content-filter",
    "prohibited_content": "content-filter",
    "safety": "content-filter",
    "recitation": "content-filter",
    "refusal": "content-filter",
}
# Reasons that are failures, each with the status that means the same.
FAILED_REASONS = {
    "error": None,
    "function_call_filter": None,
    "malformed_function_call": None,
    "abort": 500,
    "cancelled": 500,
    "network_error": 502,
    "timeout": 504,
    "insufficient_system_resource": 503,
}
CUT_SHORT = ("length", "content-filter")
MOST_TOKENS = 2**31 - 1


class ChatTranslator:
    def __init__(
        self, model: str = "", *, starts_in_reasoning: bool = False, has_tools: bool = False
    ) -> None:
        self.done = False
        self.fingerprint: object = None
        self._has_tools = has_tools
        self._think_tags = ThinkTags(already_open=starts_in_reasoning)
        self._thought = Thought(model)
        self._calls = ToolCalls(model)
        self._cited: set[int] = set()  # hashes, since an address can be of any length
        self._reason: FinishReason | None = None
        self._answered = False
        self._refused = False

    @property
    def finished(self) -> bool:
        return self._reason is not None or (self.done and self._answered)

    def read(self, payload: bytes) -> Iterator[Event]:
        payload = payload.strip()
        self.done = self.done or payload == b"[DONE]"
        if self.done or not payload:
            return
        chunk = self._parse(payload)
        self.fingerprint = self.fingerprint or chunk.system_fingerprint
        choice = chunk.choices[0] if chunk.choices else None
        if choice and (delta := choice.delta or choice.message):
            yield from self._read_delta(delta)
        if chunk.citations:
            yield from self._cite(chunk.citations)
        if chunk.usage and (count := _count(chunk.usage)):
            yield count
        if error := chunk.failure:
            raise _failure(error)
        if choice and (choice.finish_reason or choice.message):
            self._read_ending(choice, is_document=chunk.kind == "chat.completion")

    def close(self) -> Iterator[Event]:
        yield from self._think_tags.close()
        yield from self._thought.end()
        yield from self._calls.close(whole=self.finished and self._reason not in CUT_SHORT)
        if self.finished:  # held until now, since the usage comes after it
            yield Finish(self._final_reason())

    def _parse(self, payload: bytes) -> Chunk:
        return parse(payload)

    def _read_delta(self, delta: Delta) -> Iterator[Event]:
        if self._has_tools:
            self._thought.note(delta)
        if reasoning := delta.reasoning_content or delta.reasoning:
            yield self._think(reasoning)
        if isinstance(delta.content, list):
            yield from self._read_blocks(delta.content)
        elif delta.content:
            yield from self._say(delta.content)
        if delta.refusal:
            self._refused = self._answered = True
            yield TextDelta(delta.refusal)
        if delta.annotations:
            yield from self._cite(delta.annotations)
        if delta.tool_calls:
            yield from self._read_calls(delta.tool_calls)

    def _read_calls(self, pieces: list[CallPiece]) -> Iterator[Event]:
        yield from self._think_tags.close()
        yield from self._thought.end()
        for piece in pieces:
            if piece.name or piece.arguments:
                self._answered = True
                self._reopen()
            yield from self._calls.read(piece)

    def _read_blocks(self, blocks: list[Block]) -> Iterator[Event]:
        for block in blocks:
            if thought := block.thought:
                yield self._think(thought)
            if block.text:
                yield from self._say(block.text)

    def _think(self, text: str) -> ReasoningDelta:
        self._think_tags.expect_answer()  # the server has taken the reasoning out itself
        return ReasoningDelta(text)

    def _say(self, text: str) -> Iterator[Event]:
        self._reopen()
        if self._has_tools:
            yield from self._thought.end()
        for event in self._think_tags.feed(text):
            self._answered = self._answered or (type(event) is TextDelta and not event.text.isspace())
            yield event

    def _reopen(self) -> None:
        """More after a finish shows that it was none, so another one has to come."""
        if self._reason not in CUT_SHORT:
            self._reason = None

    def _cite(self, sources: Any) -> Iterator[Citation]:
        for source in sources if isinstance(sources, list) else ():
            match source:
                case {"url_citation": {"url": str(url), "title": str(title)}} if title:
                    pass
                case {"url_citation": {"url": str(url)}} | str(url):
                    title = url
                case _:
                    continue
            if url.startswith(("https://", "http://")) and hash(url) not in self._cited:
                self._cited.add(hash(url))
                yield Citation(title, url)

    def _read_ending(self, choice: Choice, *, is_document: bool) -> None:
        given = choice.finish_reason or ""
        reason = given.partition(":")[0].lower()  # Gemini appends a detail
        if reason in FAILED_REASONS:
            raise refusal(FAILED_REASONS[reason], given.encode(errors="replace"))
        if reason and self._reason != "content-filter":
            found = FINISH_REASONS.get(reason, "other")
            self._reason = found if found in CUT_SHORT or self._reason != "length" else "length"
        if is_document and not choice.delta:
            self.done = True

    def _final_reason(self) -> FinishReason:
        if self._refused:
            return "content-filter"
        return "tool-calls" if self._reason == "stop" and self._calls else self._reason or "other"


def _count(usage: Any) -> TokenCount | None:
    """An impossible count is no count, and leaves the usage to be estimated."""
    if not isinstance(usage, dict):
        return None
    prompt, completion = usage.get("prompt_tokens"), usage.get("completion_tokens")
    if not (_is_count(prompt) and _is_count(completion) and prompt):
        return None
    total = usage.get("total_tokens")  # Gemini counts reasoning only here
    output = max(completion, total - prompt) if _is_count(total) else completion
    return TokenCount(prompt, output, cache_read=_cached(usage, prompt))


def _cached(usage: dict[str, Any], prompt: int) -> int:
    details = usage.get("prompt_tokens_details")
    counts = (
        details.get("cached_tokens") if isinstance(details, dict) else None,  # OpenAI
        usage.get("prompt_cache_hit_tokens"),  # DeepSeek
        usage.get("cached_tokens"),  # Moonshot
    )
    return max((count for count in counts if _is_count(count) and count <= prompt), default=0)


def _is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value <= MOST_TOKENS


def _failure(error: Any) -> ProviderError:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return refusal(int(code) if re.fullmatch("[45][0-9][0-9]", code) else None, json.dumps(error).encode())
