"""Turns a provider's events into the frames of parts, each with an id of ours before its first delta."""

import secrets
from dataclasses import dataclass, field
from typing import Literal

from assistant.tools.frames import input_frame
from conversations.models import text_of
from providers.events import Citation, ToolCallStart
from providers.prompt import Metadata
from streams.fold import Fold, Frame
from streams.worker.pump import Pump

Kind = Literal["text", "reasoning"]
KINDS: tuple[Kind, ...] = ("text", "reasoning")


@dataclass
class _Call:
    id: str
    name: str
    pieces: list[str] = field(default_factory=list)


def _new_id() -> str:
    return secrets.token_hex(5)


def _source(frame: Frame) -> tuple[object, object]:
    """As the log has it, so the log's limits bound what is remembered."""
    return frame.get("url"), frame.get("title")


class PartWriter:
    """Keeps one text or thought open at a time. After a takeover that is the one that the log left open."""

    def __init__(self, pump: Pump, earlier: Fold) -> None:
        self._pump = pump
        self._open = next(((kind, part) for kind in KINDS if (part := earlier.open_id(kind))), None)
        self._resuming_text = earlier.open_id("text") is not None
        self.has_text = bool(text_of(earlier.parts).strip())
        self._half_character = ""
        self._cited = {_source(part) for part in earlier.parts if "sourceId" in part}
        self._calls: dict[str, _Call] = {}  # by the provider's id, which need not be unique in the reply

    async def write(self, kind: Kind, text: str) -> None:
        if kind == "reasoning" and self._resuming_text:
            return  # thoughts on how to continue would cut the answer in two, perhaps inside a word
        text, self._half_character = self._half_character + text, ""
        if "\ud800" <= text[-1:] <= "\udbff":  # its other half may be in the next delta
            text, self._half_character = text[:-1], text[-1]
        if text:
            self.has_text = self.has_text or (kind == "text" and not text.isspace())
            part = self._open[1] if self._open and self._open[0] == kind else await self._start(kind)
            await self._pump.emit({"type": f"{kind}-delta", "id": part, "delta": text})

    async def end_text(self, metadata: Metadata) -> None:
        if self._open and self._open[0] == "text":
            await self.close(providerMetadata=metadata)

    async def end_reasoning(self, metadata: Metadata) -> None:
        if self._resuming_text:
            return
        if not (self._open and self._open[0] == "reasoning"):
            await self._start("reasoning")
        await self.close(**({"providerMetadata": metadata} if metadata else {}))

    async def cite(self, citation: Citation) -> None:
        frame = citation.as_frame(_new_id())
        if (source := _source(frame)) not in self._cited:
            self._cited.add(source)
            await self._pump.emit(frame)

    async def start_call(self, start: ToolCallStart) -> None:
        await self.close()
        call = self._calls[start.id] = _Call(f"call_{_new_id()}", start.name)
        frame = {"type": "tool-input-start", "toolCallId": call.id, "toolName": call.name, "dynamic": True}
        await self._pump.emit(frame | ({"providerMetadata": start.metadata} if start.metadata else {}))

    async def write_call(self, theirs: str, text: str) -> None:
        (call := self._calls[theirs]).pieces.append(text)
        await self._pump.emit({"type": "tool-input-delta", "toolCallId": call.id, "inputTextDelta": text})

    @property
    def has_calls(self) -> bool:
        return bool(self._calls)

    async def end_calls(self, *, cut_short: bool) -> None:
        for call in self._calls.values():
            await self._pump.emit(input_frame(call.id, call.name, "".join(call.pieces), cut_short=cut_short))

    async def close(self, **fields: object) -> None:
        if self._open:
            (kind, part), self._open = self._open, None
            await self._pump.emit({"type": f"{kind}-end", "id": part, **fields})

    async def _start(self, kind: Kind) -> str:
        await self.close()
        self._open = (kind, _new_id())
        await self._pump.emit({"type": f"{kind}-start", "id": self._open[1]})
        return self._open[1]
