"""How earlier reasoning goes back to a server. DeepSeek insists on it, and Groq refuses it."""

from collections.abc import Iterable

from providers.base import Json
from providers.openai_chat.provider_state import kept_for
from providers.prompt import Reasoning

FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
NO_REASONING = " "  # some servers take an empty string for a missing field


def reasoning_fields(reasoning: Iterable[Reasoning], model: str) -> Json:
    """A thought goes back in the field that it came in."""
    fields: Json = {}
    for thought in reasoning:
        kept = kept_for(model, thought.metadata)
        if details := kept.get("details"):
            fields.setdefault("reasoning_details", []).extend(details)
        elif field := kept.get("field"):
            fields[field] = fields.get(field, "") + thought.text
    return fields


def with_reasoning_content(messages: list[Json]) -> list[Json]:
    """Every assistant message gets the field, even one that another model wrote or that had no thought."""
    return [
        message | {"reasoning_content": message.get("reasoning_content") or NO_REASONING}
        if message["role"] == "assistant"
        else message
        for message in messages
    ]


def without_reasoning(messages: list[Json]) -> list[Json]:
    return [{name: value for name, value in message.items() if name not in FIELDS} for message in messages]
