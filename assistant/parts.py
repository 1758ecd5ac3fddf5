"""Turns a model's deltas into the frames of parts, each with an id of our own before its first delta."""

import secrets
from typing import Literal

from streams.fold import Fold
from streams.pump import Pump

Kind = Literal["text", "reasoning"]
KINDS: tuple[Kind, ...] = ("text", "reasoning")


class PartWriter:
    """Keeps one part open at a time. After a takeover that is the one that the log left open."""

    def __init__(self, pump: Pump, earlier: Fold) -> None:
        self._pump = pump
        self._open = next(((kind, part) for kind in KINDS if (part := earlier.open_id(kind))), None)
        self._resuming_text = earlier.open_id("text") is not None
        self._half_character = ""

    async def write(self, kind: Kind, text: str) -> None:
        if kind == "reasoning" and self._resuming_text:
            return  # thoughts on how to continue would cut the answer in two, perhaps inside a word
        text, self._half_character = self._half_character + text, ""
        if "\ud800" <= text[-1:] <= "\udbff":  # its other half may be in the next delta
            text, self._half_character = text[:-1], text[-1]
        if not text:
            return
        if self._open is None or self._open[0] != kind:
            await self.close()
            self._open = (kind, secrets.token_urlsafe(6))
            await self._pump.emit({"type": f"{kind}-start", "id": self._open[1]})
        await self._pump.emit({"type": f"{kind}-delta", "id": self._open[1], "delta": text})

    async def close(self) -> None:
        if self._open:
            (kind, part), self._open = self._open, None
            await self._pump.emit({"type": f"{kind}-end", "id": part})
