"""A reply's parts as a model is told them. However the reply ended, they are well formed."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from conversations.models import text_of
from providers.prompt import PromptMessage, Reasoning, TextPart, ToolCall
from streams.fold import Part

DENIED = "The user did not allow this call, so it was not made."
NO_RESULT = "This call has no result."


def steps_of(parts: Sequence[Part], *, with_thoughts: bool) -> Iterator[PromptMessage]:
    """A signature is good only for the model that made it, so only that one gets the thoughts."""
    for _, run in groupby(parts, key=lambda part: part["type"] == "step-start"):
        step = list(run)
        text = text_of(step) if text_of(step).strip() else ""
        calls = tuple(_call(part) for part in step if "toolCallId" in part)
        if text or calls:
            thoughts = tuple(_finished_thoughts(step)) if with_thoughts else ()
            text_parts = _text_parts(step) if with_thoughts else ()
            yield PromptMessage(
                "assistant", text, reasoning=thoughts, tool_calls=calls, text_parts=text_parts
            )


def _text_parts(step: list[Part]) -> tuple[TextPart, ...]:
    texts = [part for part in step if part["type"] == "text"]
    if not any(part.get("providerMetadata") for part in texts):
        return ()
    return tuple(TextPart(part["text"], part.get("providerMetadata", {})) for part in texts)


def _finished_thoughts(step: list[Part]) -> Iterator[Reasoning]:
    for part in step:
        if part["type"] == "reasoning" and part.get("providerMetadata"):
            yield Reasoning(part["text"], part["providerMetadata"])


def _call(part: Part) -> ToolCall:
    failed = part["state"] != "output-available"
    result = _failure(part) if failed else part.get("output")
    name = part.get("toolName", part["type"].removeprefix("tool-"))
    return ToolCall(
        id=part["toolCallId"],
        name=re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "_",  # a model can make up one that is refused
        input=part["input"] if isinstance(part.get("input"), dict) else {},
        result=result if isinstance(result, str) and result else json.dumps(result),
        failed=failed,
        metadata=part.get("callProviderMetadata", {}),
    )


def _failure(part: Part) -> str:
    if part["state"] == "output-denied":
        return f"{DENIED} {part.get('approval', {}).get('reason', '')}".strip()
    return str(part.get("errorText", NO_RESULT))
