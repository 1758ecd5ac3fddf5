"""Makes any text storable. PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""

import re
from typing import Any

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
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
