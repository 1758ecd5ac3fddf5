"""The producer of a reply. It knows no vendor, and a takeover is just a turn whose log is not empty."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from assistant import auto_title, usage
from assistant.continuation import OverlapTrimmer, continuing
from assistant.history import History, history_of
from assistant.parts import PartWriter
from assistant.providers import catalog
from assistant.providers.base import (
    Finish,
    Omitted,
    ProviderError,
    ReasoningDelta,
    Request,
    ShowProgress,
    TextDelta,
    TokenCount,
    Unreachable,
)
from assistant.stall import StallLimit
from conversations.models import Message, text_of
from streams import database
from streams.fold import Fold, Frame
from streams.pump import Pump

# The waits before each new call when the provider's connection has dropped. New text starts them again.
RECONNECT_SECONDS = (0, 1, 3)
MOST_CALLS = 10


async def produce(pump: Pump) -> Frame:
    reply, history = await database.reads.insist(_load, pump.stream)
    finish = await Turn(pump, reply, history).run()
    if len(history.messages) == 1:
        auto_title.start(reply)
    return finish


def _load(stream: UUID) -> tuple[Message, History]:
    reply = Message.objects.get(pk=stream)
    return reply, history_of(reply)


class Turn:
    def __init__(self, pump: Pump, reply: Message, history: History) -> None:
        self.pump = pump
        self.reply = reply
        self.history = history
        self.provider = catalog.provider_for(reply.model)
        self.earlier = Fold()  # what the log held when this worker, or the latest call, began

    async def run(self) -> Frame:
        if self.pump.claim.length:
            self.earlier = await self.pump.fold()
        else:
            served_by = {"provider": self.provider.name, "model": self.provider.label}
            await self.pump.emit(
                {"type": "start", "messageId": str(self.reply.pk), "messageMetadata": served_by}
            )
        # A worker may have died between the provider's finish and the ending.
        reason = self.earlier.metadata.get("finishReason") or await self._answer()
        return {"type": "finish", "finishReason": reason}

    @contextlib.asynccontextmanager
    async def progress(self, name: str) -> AsyncIterator[ShowProgress]:
        """Shows how a slow step is doing, in one part that changes. A quick step leaves no trace."""
        begun = (
            part for part in self.earlier.parts if (part["type"], part.get("id")) == ("data-progress", name)
        )
        shown: dict[str, object] = next((dict(part["data"]) for part in begun), {})

        async def show(label: str, fraction: float | None) -> None:
            shown.update(label=label, fraction=fraction)
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": False}})

        yield show
        if shown:
            await self.pump.emit({"type": "data-progress", "id": name, "data": shown | {"done": True}})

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
        failure = ProviderError(
            "truncated", "The connection to the model kept breaking before it had finished."
        )
        pauses = iter(RECONNECT_SECONDS)
        for _ in range(MOST_CALLS):
            said = text_of(self.earlier.parts)
            try:
                if finish := await self._call(self.earlier):
                    return finish
            except ProviderError as error:
                if not (said and error.is_transient):  # a server that dropped us may be restarting
                    raise
                failure = error
            self.earlier = await self.pump.fold()
            if text_of(self.earlier.parts) != said:
                pauses = iter(RECONNECT_SECONDS)
            if (pause := next(pauses, None)) is None:
                break
            await asyncio.sleep(pause)
        raise failure

    async def _call(self, earlier: Fold) -> Finish | None:
        """Asks the provider once. Returns None if its events ended without a finish."""
        if any(part.get("text") for part in earlier.parts):
            await self._note(continued=earlier.metadata.get("continued", 0) + 1)
        said = text_of(earlier.parts)
        request = continuing(self.history.messages, said, by_prefill=self.provider.can_prefill)
        parts = PartWriter(self.pump, earlier)
        if earlier.open_id("reasoning"):  # no provider takes up a thought half-way
            await parts.close()
        await self.pump.committed()  # so that a stream that was fenced meanwhile calls nobody
        call = uuid.uuid4()
        await database.writes.insist(
            usage.open_call, call, self.reply, self.provider, request, self.history.authors
        )
        try:
            finish, count = await self._relay(request, parts, OverlapTrimmer("" if request.prefill else said))
        except Unreachable:
            await database.writes.insist(usage.forget_call, call)
            raise
        if count:
            await database.writes.insist(usage.close_call, call, count)
        if finish:
            await parts.close()
        return finish

    async def _relay(
        self, request: Request, parts: PartWriter, trimmer: OverlapTrimmer
    ) -> tuple[Finish | None, TokenCount | None]:
        finish = count = None
        events = self.provider.stream(request)
        async with StallLimit(settings.STALL_SECONDS) as stall, contextlib.aclosing(events):
            async for event in events:
                if isinstance(event, TokenCount):  # some servers repeat it as their keep-alive
                    count = event
                    continue
                stall.heard()
                match event:
                    case TextDelta(text):
                        await parts.write("text", trimmer.feed(text))
                    case ReasoningDelta(text):
                        await parts.write("reasoning", text)
                    case Omitted(messages):
                        await self.pump.emit(
                            {"type": "data-omitted", "id": "context", "data": {"messages": messages}}
                        )
                    case Finish():
                        finish = event
                        await parts.write("text", trimmer.close())
                stall.listen()
        return finish, count

    async def _note(self, **metadata: object) -> None:
        await self.pump.emit({"type": "message-metadata", "messageMetadata": metadata})
