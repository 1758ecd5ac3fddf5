"""Reads JSON that has not all arrived yet, such as a tool's input while it streams."""

import json
import math
import re
from typing import Any, Final

from plumbing.patterns import run_of
from plumbing.text import clean_text

MAX_DEPTH: Final = 64
NOTHING: Final = object()

_SPACE = re.compile(r"[ \t\n\r]*")
_STRING_BODY = re.compile(run_of(r'[^"\\\x00-\x1f]+', r'\\["\\/bfnrt]', r"\\u[0-9a-fA-F]{4}"))
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_WORD = re.compile(r"[a-z]+")
_LITERALS = {"true": True, "false": False, "null": None}


def parse_partial(text: str) -> Any:
    """The value that `text` has spelled so far, or NOTHING.

    Reading stops at the end, at the first mistake, or where nesting passes MAX_DEPTH. Whatever is
    open there counts as closed, and a key without a value is left out.
    """
    return _Reader(text).value(depth=0)


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def value(self, depth: int) -> Any:
        if self._accept('"'):
            return self._string()
        if depth < MAX_DEPTH and self._accept("["):
            return self._array(depth + 1)
        if depth < MAX_DEPTH and self._accept("{"):
            return self._object(depth + 1)
        if digits := self._take(_NUMBER):
            return _number(digits)
        return self._literal()

    def _array(self, depth: int) -> list[Any]:
        items = []
        more = not self._accept("]")
        while more and (item := self.value(depth)) is not NOTHING:
            items.append(item)
            more = self._continues("]")
        return items

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        more = not self._accept("}")
        while more and (key := self._key()) is not None and (item := self.value(depth)) is not NOTHING:
            members[key] = item
            more = self._continues("}")
        return members

    def _key(self) -> str | None:
        if self._expect('"'):
            key = self._string()
            if self._expect(":"):
                return key
        return None

    def _string(self) -> str:
        body = self._take(_STRING_BODY)
        if self._text.startswith('"', self._at):
            self._at += 1
        else:
            self._stop()
        return clean_text(json.loads(f'"{body}"'))

    def _literal(self) -> Any:
        word = self._take(_WORD)
        if word not in _LITERALS:
            self._stop()
        return next((value for name, value in _LITERALS.items() if word and name.startswith(word)), NOTHING)

    def _continues(self, closer: str) -> bool:
        return not self._accept(closer) and self._expect(",")

    def _expect(self, mark: str) -> bool:
        found = self._accept(mark)
        if not found:
            self._stop()
        return found

    def _accept(self, mark: str) -> bool:
        self._take(_SPACE)
        found = self._text.startswith(mark, self._at)
        self._at += found
        return found

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        taken = match[0] if match else ""
        self._at += len(taken)
        return taken

    def _stop(self) -> None:
        """Skip to the end, so that every enclosing value ends here too."""
        self._at = len(self._text)


def _number(digits: str) -> int | float | None:
    """The number as a browser reads it: a double, and null if it is too large for one."""
    number = float(digits)
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number
