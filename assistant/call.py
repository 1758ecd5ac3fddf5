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
from assistant.providers.base import Refused, Unreachable
from assistant.stall import StallLimit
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
        self._count: events.TokenCount | None = None
        self._count_is_whole = False  # nothing has come since it
        self._count_is_stored = False

    async def run(self) -> events.Finish | None:
        """Returns None if the provider's events ended without a finish."""
        if self._earlier.open_id("reasoning"):  # no provider takes up a thought half-way
            await self._parts.close()
        await self._open()
        try:
            await self._relay()
        except StreamError as error:
            await self._account(error)
            raise
        await self._account(None)
        if self._finish:
            await self._parts.close()
            await self._parts.refuse_calls()
        return self._finish

    async def _open(self) -> None:
        await self._pump.committed()  # so that a stream that was fenced meanwhile calls nobody
        call = (self._id, self._reply.author_id, self._offer, self._request, self._history.authors)
        before = usage.characters_in(self._earlier.parts)
        await database.writes.insist(usage.open_reply_call, self._pump.claim, *call, characters_before=before)

    async def _relay(self) -> None:
        stream = self._offer.provider.stream(self._request)
        async with StallLimit(settings.STALL_SECONDS) as stall, contextlib.aclosing(stream):
            async for event in stream:
                if isinstance(event, events.TokenCount):  # not progress: some repeat it as a keep-alive
                    self._count, self._count_is_whole = event, True
                    continue
                stall.heard()
                if self._count and not isinstance(event, events.Finish | events.Working):
                    await self._outrun(self._count)
                await self._show(event)
                stall.listen()

    async def _outrun(self, count: events.TokenCount) -> None:
        """An early count is stored once, so that a stop or a crash leaves only the output to estimate."""
        self._count_is_whole = False
        if not self._count_is_stored:
            self._count_is_stored = True
            await database.writes.insist(usage.count_call, self._id, count, exact=False)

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

    async def _account(self, error: StreamError | None) -> None:
        if isinstance(error, Unreachable):
            await database.writes.insist(usage.forget_call, self._id)
        elif isinstance(error, Refused):
            await database.writes.insist(usage.count_call, self._id, events.TokenCount(0, 0), exact=True)
        elif self._count:
            exact = self._count_is_whole or self._finish is not None
            await database.writes.insist(usage.count_call, self._id, self._count, exact=exact)


def omitted_frame(messages: int) -> dict[str, object]:
    return {"type": "data-omitted", "id": "context", "data": {"messages": messages}}
