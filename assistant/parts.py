"""Turns a provider's events into the frames of parts, each with an id of ours before its first delta."""

import secrets
from typing import Literal

from assistant.providers.events import Citation, ToolCallStart
from assistant.providers.prompt import Metadata
from conversations.models import text_of
from streams.fold import Fold
from streams.pump import Pump

Kind = Literal["text", "reasoning"]
KINDS: tuple[Kind, ...] = ("text", "reasoning")
NO_TOOLS = "There is no such tool."


def _new_id() -> str:
    return secrets.token_hex(5)


class PartWriter:
    """Keeps one text or thought open at a time. After a takeover that is the one that the log left open."""

    def __init__(self, pump: Pump, earlier: Fold) -> None:
        self._pump = pump
        self._open = next(((kind, part) for kind in KINDS if (part := earlier.open_id(kind))), None)
        self._resuming_text = earlier.open_id("text") is not None
        self.has_text = bool(text_of(earlier.parts).strip())
        self._half_character = ""
        self._cited = {(part.get("url"), part.get("title")) for part in earlier.parts if "sourceId" in part}
        self._calls: dict[str, str] = {}  # our id for each of the provider's, which need not be unique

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

    async def end_reasoning(self, metadata: Metadata) -> None:
        if self._resuming_text:
            return
        if not (self._open and self._open[0] == "reasoning"):
            await self._start("reasoning")
        await self.close(**({"providerMetadata": metadata} if metadata else {}))

    async def cite(self, citation: Citation) -> None:
        if (citation.url, citation.title) not in self._cited:
            self._cited.add((citation.url, citation.title))
            is_link = (citation.url or "").lower().startswith(("http://", "https://"))
            source = {"type": "source-url", "url": citation.url}
            document = {"type": "source-document", "mediaType": "text/plain"}
            await self._pump.emit(
                (source if is_link else document) | {"sourceId": _new_id(), "title": citation.title}
            )

    async def start_call(self, call: ToolCallStart) -> None:
        await self.close()
        self._calls[call.id] = f"call_{_new_id()}"
        frame = {
            "type": "tool-input-start",
            "toolCallId": self._calls[call.id],
            "toolName": call.name,
            "dynamic": True,
        }
        await self._pump.emit(frame | ({"providerMetadata": call.metadata} if call.metadata else {}))

    async def write_call(self, call: str, text: str) -> None:
        await self._pump.emit(
            {"type": "tool-input-delta", "toolCallId": self._calls[call], "inputTextDelta": text}
        )

    @property
    def has_calls(self) -> bool:
        return bool(self._calls)

    async def refuse_calls(self) -> None:
        """No tool is offered, so a model that calls one has made it up."""
        for call in self._calls.values():
            await self._pump.emit(
                {"type": "tool-output-error", "toolCallId": call, "errorText": NO_TOOLS, "dynamic": True}
            )

    async def close(self, **fields: object) -> None:
        if self._open:
            (kind, part), self._open = self._open, None
            await self._pump.emit({"type": f"{kind}-end", "id": part, **fields})

    async def _start(self, kind: Kind) -> str:
        await self.close()
        self._open = (kind, _new_id())
        await self._pump.emit({"type": f"{kind}-start", "id": self._open[1]})
        return self._open[1]
