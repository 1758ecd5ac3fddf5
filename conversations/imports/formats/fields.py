"""Reads a field that may be missing or null. One of the wrong type means that its conversation is damaged."""

import contextlib
from datetime import UTC, datetime
from typing import Any

from plumbing.text import clean_text

Record = dict[str, Any]
LATEST_SECONDS = 10**11  # a greater number counts in a smaller unit


class Damaged(Exception):
    pass


def text(value: object) -> str:
    if isinstance(value, dict | list):
        raise Damaged
    return "" if value is None else clean_text(str(value))


def record(value: object) -> Record:
    if value and not isinstance(value, dict):
        raise Damaged
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    if value and not isinstance(value, list):
        raise Damaged
    return [item for item in value if item is not None] if isinstance(value, list) else []


def records(value: object) -> list[Record]:
    return [record(item) for item in items(value) if item]


def text_at(value: object, *path: str) -> str:
    """For a detail that a conversation can do without, so no shape counts as damage."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return clean_text(value) if isinstance(value, str) else ""


def records_at(value: Record, key: str) -> list[Record]:
    """As forgiving as `text_at`."""
    found = value.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def moment(value: Any) -> datetime | None:
    """From ISO 8601, or from seconds, milliseconds or finer since 1970."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        seconds = float(value)
        fitting = (seconds / unit for unit in (1, 1e3, 1e6, 1e9) if 0 < seconds / unit < LATEST_SECONDS)
        return next((datetime.fromtimestamp(each, UTC) for each in fitting), None)
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        time = datetime.fromisoformat(value)
        if time.year >= 1970:
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def parents_by_child(entries: dict[str, Record], children: str) -> dict[str, str]:
    """For a tree whose entries may name only their children."""
    return {text(child): key for key, entry in entries.items() for child in items(entry.get(children))}


def keyed(value: object) -> dict[str, Record]:
    return {text(key): record(entry) for key, entry in record(value).items() if entry}
