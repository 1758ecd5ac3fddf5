"""A reply's log as its turn sees it: what it holds so far, and the frames that give it its shape."""

import contextlib
from collections.abc import AsyncIterator, Iterable
from uuid import UUID

from assistant.catalog.available import AvailableModel
from conversations.models import Message
from providers.base import ShowProgress
from streams.fold import Fold, Frame, Part
from streams.worker.pump import Pump

STEP_START = {"type": "step-start"}
CUT_OFF = "The connection broke before this call was whole."


def start_frame(reply: UUID, model: AvailableModel) -> Frame:
    served_by = {"provider": model.provider_name, "model": model.provider.label}
    return {"type": "start", "messageId": str(reply), "messageMetadata": served_by}


def notice_frame(name: str, text: str) -> Frame:
    """A note for the reader, which no model sees. A later one of the same name replaces it."""
    return {"type": "data-notice", "id": name, "data": {"text": text}}


class ReplyLog:
    def __init__(self, pump: Pump, reply: Message) -> None:
        self.pump = pump
        self.reply = reply
        self._take(Fold())

    async def refresh(self) -> None:
        """Frames are not folded as they go out, so the attributes are as of the latest refresh."""
        self._take(await self.pump.fold())

    def _take(self, fold: Fold) -> None:
        self.fold, self.parts, self.metadata = fold, fold.parts, fold.metadata
        starts = [index for index, part in enumerate(self.parts) if part == STEP_START]
        start = starts[-1] if starts else len(self.parts)
        self.step_count = len(starts)
        self.before_step, self.step = self.parts[:start], self.parts[start:]

    @property
    def calls(self) -> list[Part]:
        """Those of the current step."""
        return [part for part in self.step if "toolCallId" in part]

    async def emit(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            await self.pump.emit(frame)

    async def note(self, **metadata: object) -> None:
        await self.pump.emit({"type": "message-metadata", "messageMetadata": metadata})

    async def note_omitted(self, messages: int) -> None:
        """Tells the reader how many of the oldest messages the model did not see."""
        await self.pump.emit({"type": "data-omitted", "id": "context", "data": {"messages": messages}})

    async def first_step(self) -> None:
        if not self.step_count:
            await self.pump.emit({"type": "start-step"})

    async def next_step(self, **metadata: object) -> None:
        """Closes whatever is open. Text cannot go on in another step, nor can half a call's arguments."""
        await self.refresh()
        await self.emit(self.fold.closing_frames(CUT_OFF))
        if self.step_count:
            await self.pump.emit({"type": "finish-step"})
        await self.pump.emit({"type": "start-step"})
        if metadata:
            await self.note(**metadata)
        await self.refresh()

    @contextlib.asynccontextmanager
    async def progress(self, name: str) -> AsyncIterator[ShowProgress]:
        """Shows how slow work is doing, in one part that changes. Quick work leaves no trace."""
        begun = [part for part in self.parts if part["type"] == "data-progress" and part["id"] == name]
        shown: dict[str, object] = dict(begun[0]["data"]) if begun and not begun[0]["data"]["done"] else {}

        async def show(label: str, fraction: float | None) -> None:
            shown.update(label=label, fraction=fraction)
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": False}})

        yield show
        if shown:
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": True}})

    async def clear_progress(self) -> None:
        """For work that was cut short."""
        for part in self.parts:
            if part["type"] == "data-progress" and not part["data"]["done"]:
                await self.pump.emit(part | {"data": part["data"] | {"done": True}})
