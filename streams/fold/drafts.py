"""Parts under construction. A field that grows is worked out only when the part is read."""

from collections.abc import Callable
from io import StringIO
from typing import Any

from streams.fold.partial_json import NOTHING

Part = dict[str, Any]

# Like a part, but a field may be a function that gives its value, or NOTHING to leave it out.
Draft = dict[str, Any]


def snapshot(draft: Draft) -> Part:
    fields = ((name, value() if callable(value) else value) for name, value in draft.items())
    return {name: value for name, value in fields if value is not NOTHING}


class GrowingText:
    """Text that takes a delta in constant time, however long it is."""

    def __init__(self) -> None:
        self._buffer = StringIO(newline="")

    def append(self, delta: str) -> Callable[[], str]:
        """Add `delta`, and return a function that gives the text as it stands now."""
        self._buffer.write(delta)
        length = self._buffer.tell()
        return lambda: self._buffer.getvalue()[:length]
