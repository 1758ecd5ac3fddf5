"""The producer of a reply. It knows no vendor, and a takeover is just a turn whose log is not empty."""

import asyncio
import contextlib

from django.conf import settings

from assistant import catalog
from assistant.metering import usage
from assistant.reply_log import ReplyLog, start_frame
from assistant.tools import approval_scope, closing
from assistant.tools.toolbox import Toolbox
from assistant.turn import auto_title, middleware
from assistant.turn.limits import PARTIAL_HEADING, Limit, grace_after
from assistant.turn.step import Step
from conversations.models import Message, text_of
from plumbing import database
from plumbing.errors import DomainError
from streams.fold import Frame
from streams.log.pausing import Pause
from streams.worker.pump import Pump


async def produce(pump: Pump) -> Frame | Pause:
    turn = await database.reads.run_with_retry(Turn, pump)
    with turn.toolbox:
        outcome = await turn.run()
    if turn.is_first and not isinstance(outcome, Pause):
        auto_title.start(turn.reply, turn.model)
    return outcome


class Turn:
    def __init__(self, pump: Pump) -> None:
        """Reads the database."""
        self.reply = Message.with_tasks.get(pk=pump.stream)
        self.is_first = Message.objects.filter(children=self.reply, parent=None).exists()
        self.model = catalog.find(self.reply.model, self.reply.author_id)
        self.log = ReplyLog(pump, self.reply)
        self.toolbox = Toolbox(self.log, self.model)
        self._notes: list[str] | None = None

    async def run(self) -> Frame | Pause:
        await (self._resume() if self.log.pump.claim.length else self._start())
        # A worker may have died between the provider's finish and the ending.
        reason = self.log.metadata.get("finishReason") or await self._answer()
        return reason if isinstance(reason, Pause) else {"type": "finish", "finishReason": reason}

    async def _start(self) -> None:
        await self.log.emit([start_frame(self.reply.pk, self.model)])

    async def _resume(self) -> None:
        await self.log.refresh()
        await self._settle_cut_off_call()
        await database.reads.run_with_retry(approval_scope.check_scope, self.model, self.log.fold)

    async def _answer(self) -> str | Pause:
        budget = self.reply.time_budget or settings.TIME_BUDGET_SECONDS
        if self.log.metadata.get("limit") != Limit.TIME:
            try:
                async with asyncio.timeout(budget - self.log.pump.claim.seconds_run) as clock:
                    return await self._take_steps()
            except TimeoutError:
                if not clock.expired():  # a middleware's own
                    raise
            await self._stop_softly()
        with contextlib.suppress(TimeoutError, DomainError):
            async with asyncio.timeout(grace_after(budget)):
                return await self._conclude()
        raise await self._stop_hard()

    async def _take_steps(self) -> str | Pause:
        notes = await self._prepare()
        await self.log.first_step()
        while "limit" not in self.log.metadata:
            if self.log.calls:
                if requests := await self.toolbox.settle_calls():
                    return await self._pause(requests)
                await self.log.next_step(**self._limit_reached())
                continue
            outcome = await Step(self.log, self.model, notes, self.toolbox.descriptions).run()
            if not outcome.has_calls:
                return await self._finish(outcome.finish.reason)
            await self.log.refresh()
        return await self._conclude()

    async def _pause(self, requests: list[Frame]) -> Pause:
        scope = await database.reads.run_with_retry(approval_scope.scope_of, self.model, self.log.parts)
        await self.log.note(**{approval_scope.SCOPE: scope})
        return Pause(requests)

    def _limit_reached(self) -> dict[str, Limit]:
        if self.toolbox.is_exhausted:
            return {"limit": Limit.REPETITION}
        return {"limit": Limit.STEPS} if self.log.step_count >= settings.MAX_STEPS else {}

    async def _prepare(self) -> list[str]:
        if self._notes is None:
            preparation = await middleware.prepare(self.log, self.model)
            self.toolbox.add(preparation.tools)
            self._notes = preparation.notes
        return self._notes

    async def _settle_cut_off_call(self) -> None:
        """Now and not only at the end, so that the next call finds it spent."""
        await database.writes.run_with_retry(usage.settle_reply, self.reply.pk, self.log.parts)

    async def _stop_softly(self) -> None:
        await self.log.refresh()
        await self._settle_cut_off_call()
        await self.log.clear_progress()
        await self.log.emit(await self.log.pump.guarded(closing.give_up, self.reply.pk, self.log.parts))
        await self.log.next_step(limit=Limit.TIME)

    async def _conclude(self) -> str:
        limit, notes = Limit(self.log.metadata["limit"]), await self._prepare()
        outcome = await Step(self.log, self.model, notes, last_word=limit.instruction).run()
        await self.log.refresh()
        if not text_of(self.log.step).strip():
            raise await self._stop_hard()
        return await self._finish("stop" if outcome.has_calls else outcome.finish.reason)

    async def _stop_hard(self) -> Exception:
        await self.log.note(heading=PARTIAL_HEADING)
        return Limit(self.log.metadata["limit"]).failure

    async def _finish(self, reason: str) -> str:
        await self.log.emit([{"type": "finish-step"}])
        await self.log.note(finishReason=reason)
        return reason
