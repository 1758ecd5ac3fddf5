"""Cleans and cuts text."""

import re
from collections.abc import Iterator
from typing import Any

PIECE_CHARACTERS = 20_000

_SPACE = re.compile(r"\s")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Makes it storable. PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    if not _UNSTORABLE.search(text):
        return text
    # The round trip rejoins halves of a pair that arrived apart, and replaces the lone ones.
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\x00", "\ufffd")


def clean(value: Any) -> Any:
    """Cleans every string in a JSON value, keys included."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, dict):
        return {clean(key): clean(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [clean(item) for item in value]
    return value


def pieces_of(text: str) -> Iterator[str]:
    """Cut after spaces. No step on a piece holds the GIL for long, or makes a list of a million words."""
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + PIECE_CHARACTERS)
        end = space.end() if space else len(text)
        yield text[start:end]
        start = end
