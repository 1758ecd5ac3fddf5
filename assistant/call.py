"""One call to a provider: its events become frames, and its tokens one row of the ledger."""

import contextlib
import uuid

from django.conf import settings

from assistant import usage
from assistant.catalog import Offer
from assistant.continuation import OverlapTrimmer, continuing
from assistant.history import History
from assistant.parts import PartWriter
from assistant.providers import events
from assistant.providers.base import ProviderError
from assistant.stall import StallLimit
from assistant.tally import Tally
from conversations.models import Message, text_of
from streams import database
from streams.errors import StreamError
from streams.fold import Fold
from streams.pump import Pump


class Call:
    def __init__(self, pump: Pump, reply: Message, offer: Offer, history: History, earlier: Fold) -> None:
        """Goes on from `earlier`, the reply so far."""
        self._pump, self._reply, self._offer, self._history, self._earlier = (
            pump,
            reply,
            offer,
            history,
            earlier,
        )
        self._id = uuid.uuid4()
        said = text_of(earlier.parts)
        self._request = continuing(history.messages, said, by_prefill=offer.provider.can_prefill)
        self._trimmer = OverlapTrimmer("" if self._request.prefill else said)
        self._parts = PartWriter(pump, earlier)
        self._finish: events.Finish | None = None
        self._tally = Tally(self._id)

    async def run(self) -> events.Finish | None:
        """Returns None if the provider's events ended without a finish."""
        if self._earlier.open_id("reasoning"):  # no provider takes up a thought half-way
            await self._parts.close()
        await self._open()
        try:
            await self._relay()
        except StreamError as error:
            await self._tally.close(error)
            raise
        await self._tally.close()
        if self._finish:
            self._check_answered(self._finish)
            await self._parts.close()
            await self._parts.refuse_calls()
        return self._finish

    def _check_answered(self, finish: events.Finish) -> None:
        cut_short = finish.reason in ("length", "content-filter")  # which the page explains as such
        if not (self._parts.has_text or self._parts.has_calls or cut_short):
            raise ProviderError("empty_reply", "The model finished without giving an answer.")

    async def _open(self) -> None:
        await self._pump.committed()  # so that a stream that was fenced meanwhile calls nobody
        call = (self._id, self._reply.author_id, self._offer, self._request, self._history.authors)
        before = usage.size_written(self._earlier.parts)
        await database.writes.insist(usage.open_reply_call, self._pump.claim, *call, bytes_before=before)

    async def _relay(self) -> None:
        stream = self._offer.provider.stream(self._request)
        async with StallLimit(settings.STALL_SECONDS) as stall, contextlib.aclosing(stream):
            async for event in stream:
                if isinstance(event, events.TokenCount):  # not progress: some repeat it as a keep-alive
                    await self._tally.add(event)
                    continue
                stall.heard()
                await self._tally.add(event)
                await self._show(event)
                stall.listen()

    async def _show(self, event: events.Event) -> None:
        match event:
            case events.TextDelta(text):
                await self._parts.write("text", self._trimmer.feed(text))
            case events.ReasoningDelta(text):
                await self._parts.write("reasoning", text)
            case events.ReasoningEnd(metadata):
                await self._parts.end_reasoning(metadata)
            case events.Citation():
                await self._parts.cite(event)
            case events.ToolCallStart():
                await self._parts.write("text", self._trimmer.close())
                await self._parts.start_call(event)
            case events.ToolCallDelta(call, text):
                await self._parts.write_call(call, text)
            case events.Omitted(messages):
                await self._pump.emit(omitted_frame(messages))
            case events.Finish():
                self._finish = event
                await self._parts.write("text", self._trimmer.close())


def omitted_frame(messages: int) -> dict[str, object]:
    return {"type": "data-omitted", "id": "context", "data": {"messages": messages}}
