"""The producer of a reply. It knows no vendor, and a takeover is just a turn whose log is not empty."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from assistant import auto_title, catalog
from assistant.call import Call, omitted_frame
from assistant.history import history_of
from assistant.providers.base import ProviderError, ShowProgress
from assistant.providers.events import Finish
from assistant.retries import Dropped, Retries
from conversations.models import Message, text_of
from streams import database
from streams.fold import Fold, Frame
from streams.pump import Pump

INTERRUPTED = "The connection broke before this call was whole."


async def produce(pump: Pump) -> Frame:
    reply, offer, is_first = await database.reads.insist(_load, pump.stream)
    finish = await Turn(pump, reply, offer).run()
    if is_first:
        auto_title.start(reply, offer)
    return finish


def _load(stream: UUID) -> tuple[Message, catalog.Offer, bool]:
    reply = Message.objects.get(pk=stream)
    is_first = Message.objects.filter(children=reply, parent=None).exists()
    return reply, catalog.find(reply.model), is_first


class Turn:
    def __init__(self, pump: Pump, reply: Message, offer: catalog.Offer) -> None:
        self.pump = pump
        self.reply = reply
        self.offer = offer
        self.earlier = Fold()  # what the log held when this worker, or the latest call, began

    async def run(self) -> Frame:
        if self.pump.claim.length:
            self.earlier = await self.pump.fold()
        else:
            await self._start()
        # A worker may have died between the provider's finish and the ending.
        reason = self.earlier.metadata.get("finishReason") or await self._answer()
        return {"type": "finish", "finishReason": reason}

    @contextlib.asynccontextmanager
    async def progress(self, name: str) -> AsyncIterator[ShowProgress]:
        """Shows how a slow step is doing, in one part that changes. A quick step leaves no trace."""
        begun = [
            part for part in self.earlier.parts if part["type"] == "data-progress" and part["id"] == name
        ]
        shown: dict[str, object] = dict(begun[0]["data"]) if begun and not begun[0]["data"]["done"] else {}

        async def show(label: str, fraction: float | None) -> None:
            shown.update(label=label, fraction=fraction)
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": False}})

        yield show
        if shown:
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": True}})

    async def _start(self) -> None:
        served_by = {"provider": self.offer.provider.name, "model": self.offer.provider.label}
        await self.pump.emit({"type": "start", "messageId": str(self.reply.pk), "messageMetadata": served_by})

    async def _answer(self) -> str:
        for path in settings.ASSISTANT_MIDDLEWARE:
            await import_string(path)(self)
        if {"type": "step-start"} not in self.earlier.parts:
            await self.pump.emit({"type": "start-step"})
        finish = await self._call_until_finished()
        await self.pump.emit({"type": "finish-step"})
        await self._note(finishReason=finish.reason)
        return finish.reason

    async def _call_until_finished(self) -> Finish:
        retries, notice, wait = Retries(), "", 0.0
        while True:
            async with self.progress("retry") as show:  # also clears what a worker that died was showing
                if wait:
                    await show(notice, None)
                    await asyncio.sleep(wait)
            said = text_of(self.earlier.parts)
            try:
                return await self._call()
            except ProviderError as error:
                self.earlier = await self.pump.fold()
                delay = retries.wait_after(error, progressed=text_of(self.earlier.parts) != said)
                if delay is None:
                    raise
                notice, wait = (
                    f"{error.message.partition('. ')[0].rstrip('.')}. Trying again in {math.ceil(delay)} s",
                    delay,
                )

    async def _call(self) -> Finish:
        if any(part.get("text") for part in self.earlier.parts):
            await self._note(continued=self.earlier.metadata.get("continued", 0) + 1)
        for frame in self.earlier.closing_frames(INTERRUPTED):
            if "toolCallId" in frame:  # text goes on, but arguments that were cut off cannot
                await self.pump.emit(frame)
        # Read for each call, since words may have been erased or restricted while we waited.
        history = await database.reads.insist(history_of, self.reply, self.offer)
        if history.omitted:
            await self.pump.emit(omitted_frame(history.omitted))
        if finish := await Call(self.pump, self.reply, self.offer, history, self.earlier).run():
            return finish
        raise Dropped

    async def _note(self, **metadata: object) -> None:
        await self.pump.emit({"type": "message-metadata", "messageMetadata": metadata})
