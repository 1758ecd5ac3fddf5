"""One call to a provider: its events become frames, and its tokens one row of the ledger."""

import contextlib
import uuid
from dataclasses import replace

from django.conf import settings

from assistant import usage
from assistant.catalog import Offer
from assistant.history.material import History
from assistant.providers import events, trickle
from assistant.providers.base import ProviderError
from assistant.providers.prompt import Tool
from assistant.reply_log import ReplyLog
from assistant.turn.continuation import OverlapTrimmer, continuing
from assistant.turn.part_writer import PartWriter
from assistant.turn.stall import StallLimit
from assistant.turn.token_tally import TokenTally
from conversations.models import text_of
from streams.errors import StreamError


class Call:
    def __init__(self, log: ReplyLog, offer: Offer, history: History, tools: tuple[Tool, ...]) -> None:
        """Goes on from what the current step has said."""
        self._log, self._pump, self._earlier = log, log.pump, log.fold
        self._offer, self._history = offer, history
        self._id = uuid.uuid4()
        said = text_of(log.step)
        request = continuing(history.messages, said, by_prefill=offer.provider.can_prefill)
        self._request = replace(request, tools=tools)
        self._trimmer = OverlapTrimmer("" if self._request.prefill else said)
        self._parts = PartWriter(log.pump, log.fold)
        self._finish: events.Finish | None = None
        self._tally = TokenTally(self._id)

    async def run(self) -> events.Finish | None:
        """Returns None if the provider's events ended without a finish."""
        if self._earlier.open_id("reasoning"):  # no provider takes up a thought half-way
            await self._parts.close()
        await self._open()
        pacing = trickle.when_wanted.set(self._pump.before_next_commit)
        try:
            await self._relay()
        except StreamError as error:
            await self._tally.close(error)
            raise
        finally:
            trickle.when_wanted.reset(pacing)
        await self._tally.close()
        if self._finish:
            await self._close(cut_short=self._finish.reason in ("length", "content-filter"))
        return self._finish

    @property
    def has_calls(self) -> bool:
        return self._parts.has_calls

    async def _close(self, *, cut_short: bool) -> None:
        if not (self._parts.has_text or self.has_calls or cut_short):  # the page explains the last as such
            raise ProviderError("empty_reply", "The model finished without giving an answer.")
        await self._parts.close()
        await self._parts.end_calls(cut_short=cut_short)

    async def _open(self) -> None:
        """Behind the fence, or a row could come after the ending that should have settled it."""
        reply, before = self._log.reply, usage.size_written(self._earlier.parts)
        call = (self._id, reply.author_id, self._offer, self._request, self._history.authors)
        await self._pump.guarded(usage.open_call, *call, reply_id=reply.pk, bytes_before=before)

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
            case events.TextEnd(metadata):
                await self._parts.write("text", self._trimmer.close())
                await self._parts.end_text(metadata)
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
                await self._log.note_omitted(messages)
            case events.Finish():
                self._finish = event
                await self._parts.write("text", self._trimmer.close())
