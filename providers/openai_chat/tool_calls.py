"""Sorts pieces of tool calls into calls. Servers share, repeat or omit both the index and the id."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from providers.events import Event, ToolCallDelta, ToolCallStart, Working
from providers.failures import Malformed
from providers.openai_chat.chunks import MOST_CALLS, CallPiece
from providers.openai_chat.provider_state import keep
from providers.sse import EVENT_BYTES

_MARKS = re.compile(r'\\.?|["{}]', re.DOTALL)


class Braces:
    """Follows a JSON object as it grows, just closely enough to know when it is closed."""

    def __init__(self) -> None:
        self.begun = False
        self._depth = 0
        self._in_string = False
        self._escaping = False

    @property
    def closed(self) -> bool:
        return self.begun and self._depth <= 0

    def feed(self, text: str) -> None:
        self.begun = self.begun or bool(text.strip())
        for mark in _MARKS.findall("\\" * self._escaping + text):
            self._escaping = mark == "\\"
            self._in_string ^= mark == '"'
            if not self._in_string:
                self._depth += (mark == "{") - (mark == "}")


@dataclass(slots=True)
class Call:
    id: str
    index: int | None
    given_id: str | None = None
    name: str = ""
    extra_content: dict[str, Any] | None = None
    braces: Braces = field(default_factory=Braces)
    held: list[str] = field(default_factory=list)
    announced: bool = False

    def is_continued_by(self, piece: CallPiece) -> bool:
        if not piece.name or not self.name:
            return True
        if piece.id and self.given_id:
            if piece.id != self.given_id:
                return piece.name == self.name and self.braces.begun and not self.braces.closed
            return not (self.braces.closed and piece.arguments.lstrip().startswith("{"))
        if piece.name == self.name:
            return not self.braces.closed or bool(self.given_id and not piece.arguments)
        return bool(self.given_id) and not self.braces.begun  # the rest of its name

    def add(self, piece: CallPiece) -> None:
        self.given_id = self.given_id or piece.id
        self.extra_content = self.extra_content or piece.extra_content
        if piece.name != self.name and not self.announced:
            self.name += piece.name
        if arguments := piece.arguments:
            self.braces.feed(arguments)
            self.held.append(arguments)

    @property
    def is_ready(self) -> bool:
        """Gemini, which gives no index, may send a call's signature after its arguments."""
        return self.announced or (self.braces.begun and self.index is not None)


class ToolCalls:
    def __init__(self, model: str) -> None:
        self._model = model
        self._calls: list[Call] = []
        self._by_index: dict[int | None, Call] = {}
        self._by_id: dict[tuple[int | None, str | None], Call] = {}
        self._held_size = 0

    def __bool__(self) -> bool:
        return bool(self._calls)

    def read(self, piece: CallPiece) -> Iterator[Event]:
        if not (piece.id or piece.name or piece.arguments or piece.extra_content):
            return
        if (call := self._continued_by(piece)) is None:
            if self._calls:
                yield from self._release(self._calls[-1])
            call = self._begin(piece)
        call.add(piece)
        if call.name and call.is_ready:
            yield from self._release(call)
        else:
            yield self._hold(piece)

    def close(self, *, whole: bool) -> Iterator[Event]:
        for call in self._calls:
            if whole and not call.name:
                raise Malformed
            if whole and not call.braces.begun:
                call.held.append("{}")
            yield from self._release(call)

    def _continued_by(self, piece: CallPiece) -> Call | None:
        call = self._by_id.get((piece.index, piece.id)) or self._by_index.get(piece.index)
        if call is None and self._calls and not (piece.id or piece.name) and piece.index is None:
            return self._calls[-1]
        return call if call and call.is_continued_by(piece) else None

    def _begin(self, piece: CallPiece) -> Call:
        if len(self._calls) >= MOST_CALLS:
            raise Malformed
        call = self._by_index[piece.index] = Call(f"call_{len(self._calls)}", piece.index)
        if piece.id:
            self._by_id[piece.index, piece.id] = call
        self._calls.append(call)
        return call

    def _hold(self, piece: CallPiece) -> Working:
        """What is held back has not yet met the reply's limits, so it needs one of its own."""
        self._held_size += len(repr(piece))
        if self._held_size > EVENT_BYTES:
            raise Malformed
        return Working()

    def _release(self, call: Call) -> Iterator[Event]:
        if call.name and not call.announced:
            call.announced = True
            metadata = keep(self._model, id=call.given_id, extra_content=call.extra_content)
            yield ToolCallStart(call.id, call.name, metadata)
        if call.announced and call.held:
            text, call.held = "".join(call.held), []
            yield ToolCallDelta(call.id, text)
