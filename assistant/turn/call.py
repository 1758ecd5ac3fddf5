"""One call to a provider for a reply: its events become frames."""

from dataclasses import replace

from assistant.catalog.available import AvailableModel
from assistant.history.prompt_builder import History
from assistant.metering import failures, usage
from assistant.metering.call import MeteredCall
from assistant.reply_log import ReplyLog
from assistant.turn.continuation import OverlapTrimmer, continuing, stops_mid_sentence
from assistant.turn.cut_prompts import CutCheck
from assistant.turn.part_writer import PartWriter
from conversations.models import text_of
from providers import events, read_batching
from providers.base import ProviderError
from providers.prompt import Tool


class Call:
    def __init__(
        self, log: ReplyLog, model: AvailableModel, history: History, tools: tuple[Tool, ...]
    ) -> None:
        """Goes on from what the current step has said."""
        self._log, self._pump, self._earlier = log, log.pump, log.fold
        self._model, self._history = model, history
        said = text_of(log.step)
        request = continuing(history.messages, said, by_prefill=model.provider.can_prefill)
        self._request = replace(request, tools=tools)
        self._trimmer = OverlapTrimmer("" if self._request.prefill else said)
        self._is_mid_sentence = stops_mid_sentence(said)  # until more text comes
        self._parts = PartWriter(log.pump, log.fold)

    async def run(self) -> events.Finish:
        if self._earlier.open_id("reasoning"):  # no provider takes up a thought half-way
            await self._parts.close()
        reply = self._log.reply
        call = MeteredCall(
            reply.author_id,
            self._model,
            self._request,
            self._history.authors,
            reply_id=reply.pk,
            bytes_before=usage.size_written(self._earlier.parts),
        )
        cut_check = CutCheck(reply, self._model, self._request, self._history.authors)
        await cut_check.before_call()
        pacing = read_batching.when_wanted.set(self._pump.before_next_commit)
        try:
            # Behind the fence, or the call's row could come after the ending that should have settled it.
            finish = await call.run(self._show, self._pump.guarded)
        finally:
            read_batching.when_wanted.reset(pacing)
        await cut_check.after_call(call.count)
        await self._close(cut_short=finish.reason in ("length", "content-filter"))
        if finish.reason == "stop" and self._is_mid_sentence and not self.has_calls:
            return events.Finish("other")  # a small model often repeats what it had said, and adds nothing
        return finish

    @property
    def has_calls(self) -> bool:
        return self._parts.has_calls

    async def _close(self, *, cut_short: bool) -> None:
        if not (self._parts.has_text or self.has_calls or cut_short):  # the page explains the last as such
            error = ProviderError("empty_reply", "The model finished without giving an answer.")
            await failures.report(self._model, error, self._log.reply.pk)
            raise error
        await self._parts.close()
        await self._parts.end_calls(cut_short=cut_short)

    async def _write(self, text: str) -> None:
        if self._is_mid_sentence and text.strip():
            self._is_mid_sentence = False
        await self._parts.write("text", text)

    async def _show(self, event: events.Event) -> None:
        match event:
            case events.TextDelta(text):
                await self._write(self._trimmer.feed(text))
            case events.TextEnd(metadata):
                await self._write(self._trimmer.close())
                await self._parts.end_text(metadata)
            case events.ReasoningDelta(text):
                await self._parts.write("reasoning", text)
            case events.ReasoningEnd(metadata):
                await self._parts.end_reasoning(metadata)
            case events.Citation():
                await self._parts.cite(event)
            case events.ToolCallStart():
                await self._write(self._trimmer.close())
                await self._parts.start_call(event)
            case events.ToolCallDelta(call, text):
                await self._parts.write_call(call, text)
            case events.Omitted(messages):
                await self._log.note_omitted(messages)
            case events.Finish():
                await self._write(self._trimmer.close())
