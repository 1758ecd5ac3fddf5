"""A request's messages, for a server whose chat template cannot take them as they are."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from providers.base import Json


def without_tools(messages: list[Json]) -> list[Json]:
    """Calls and their results become words, and the roles still alternate."""
    runs = groupby(map(_in_words, messages), key=lambda message: message["role"])
    return [{"role": role, "content": _joined([each["content"] for each in run])} for role, run in runs]


def _in_words(message: Json) -> Json:
    if message["role"] == "tool":
        return {"role": "user", "content": f"[The tool gave]\n{message['content']}"}
    if calls := message.get("tool_calls"):
        lines = ["[Called {name} with {arguments}]".format_map(call["function"]) for call in calls]
        return {"role": "assistant", "content": "\n\n".join(filter(None, [message["content"], *lines]))}
    return message


def _joined(contents: list[Any]) -> str | list[Json]:
    if all(isinstance(content, str) for content in contents):
        return "\n\n".join(contents)
    lists = ([{"type": "text", "text": each}] if isinstance(each, str) else each for each in contents)
    return [piece for pieces in lists for piece in pieces]


def with_results_acknowledged(messages: list[Json]) -> Iterator[Json]:
    """A user speaks straight after a result when a reply was stopped there, or is told to conclude."""
    previous = ""
    for message in messages:
        if (previous, message["role"]) == ("tool", "user"):
            yield {"role": "assistant", "content": "I have the results."}
        yield message
        previous = message["role"]
