"""Cuts a JSON file of any size into its outermost objects.

A streaming parser would hold a string of any length, and could not go on after one bad conversation.
"""

import codecs
import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import msgspec

from conversations.imports import limits
from conversations.imports.inline_images import Keep, set_aside
from conversations.imports.summary import Reason
from plumbing.json_size import measure
from plumbing.patterns import STRING_BODY, run_of

_REST_OF_STRING = re.compile(STRING_BODY.encode())
_UP_TO_BRACKET = re.compile(run_of(r'[^"\[\]{}]++', f'"{STRING_BODY}"').encode())
_TITLE = re.compile(rb'"(?:title|name)"\s*:\s*("(?:[^"\\]|\\.){1,1200}")')
_TELLING_KEY = re.compile(rb'"(?:mapping|chat_messages|history|chat|steadychat\.conversation)"')
_START_BYTES = 2**16


@dataclass
class Item:
    """One object's bytes, or the first of them if it has a fault."""

    raw: bytearray = field(default_factory=bytearray)
    fault: Reason | None = None
    containers: int = 0

    def extend(self, data: bytes) -> None:
        if not self.fault:
            self.raw += data
        if len(self.raw) > limits.CONVERSATION_BYTES or self.containers > limits.CONVERSATION_CONTAINERS:
            self.fault = Reason.LARGE

    def parse(self) -> dict[str, Any] | Reason:
        if self.fault:
            return self.fault
        if self._has_too_many_values():
            return Reason.LARGE
        with contextlib.suppress(ValueError, msgspec.DecodeError):
            return msgspec.json.decode(self.raw, type=dict)
        try:  # this one needs more memory, but takes NaN and half an emoji, which real exports have
            return dict(json.loads(self.raw.decode(), strict=False))
        except UnicodeDecodeError:
            return Reason.ENCODING
        except ValueError:
            return Reason.DAMAGED

    def count_values(self) -> int:
        return measure(self.raw, limits.CONVERSATION_VALUES).values

    def _has_too_many_values(self) -> bool:
        """Counting takes long, and there is no need unless it has that many commas at all."""
        at_most = self.containers + self.raw.count(b",")
        return at_most > limits.CONVERSATION_VALUES and self.count_values() > limits.CONVERSATION_VALUES

    def seems_a_conversation(self) -> bool:
        return bool(_TELLING_KEY.search(self.raw, 0, _START_BYTES))

    def title(self) -> str:
        """Found without parsing, to name one that cannot be read."""
        with contextlib.suppress(ValueError):
            if found := _TITLE.search(self.raw, 0, _START_BYTES):
                return str(json.loads(found[1].decode(errors="replace"), strict=False))
        return ""


def split(chunks: Iterable[bytes], keep_image: Keep = lambda _: 0) -> Iterator[Item]:
    item, lists, depth = Item(), 0, 0
    for chunk, brackets in _scanned(set_aside(_as_utf8(iter(chunks)), keep_image)):
        start = 0
        for at in brackets:
            if not depth and chunk[at] != ord("{"):
                lists += (chunk[at] == ord("[")) - (chunk[at] == ord("]"))
            elif chunk[at] in b"{[":
                start = start if depth else at
                depth += 1
                item.containers += 1
                if depth > limits.NESTING and not item.fault:
                    item.extend(chunk[start:at])
                    item.fault = Reason.DEEP
            elif not (depth := depth - 1):
                item.extend(chunk[start : at + 1])
                yield item
                item = Item()
        if depth:
            item.extend(chunk[start:])
    if depth or lists:
        yield Item(item.raw, Reason.CUT_OFF)


def _scanned(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, list[int]]]:
    """Each chunk, with the places of the brackets that are outside strings."""
    in_string, escape = False, b""
    for data in chunks:
        chunk, escape, brackets, at = escape + data, b"", [], 0
        while (at := _end_of(_REST_OF_STRING if in_string else _UP_TO_BRACKET, chunk, at)) < len(chunk):
            if chunk[at] == ord('"'):
                in_string = not in_string
            elif in_string:  # a backslash, whose character is in the next chunk
                chunk, escape = chunk[:at], b"\\"
                break
            else:
                brackets.append(at)
            at += 1
        yield chunk, brackets


def _end_of(pattern: re.Pattern[bytes], chunk: bytes, start: int) -> int:
    return found.end() if (found := pattern.match(chunk, start)) else start


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    encoding = json.detect_encoding(first := next(chunks, b""))
    if encoding.startswith("utf-8"):
        return chain([first], chunks)
    return map(str.encode, codecs.iterdecode(chain([first], chunks), encoding, "replace"))
