"""One step of a reply: the model is asked, and asked again if the call breaks, until it finishes."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from assistant import catalog
from assistant.catalog.available import AvailableModel
from assistant.history.prompt_builder import Additions
from assistant.metering import budgets
from assistant.reply_log import ReplyLog
from assistant.turn.call import Call
from assistant.turn.fitting import Fitting
from assistant.turn.refused_tools import ToolScreen
from assistant.turn.retries import Retries
from conversations.models import text_of
from plumbing import database
from providers import prompt
from providers.base import ProviderError
from providers.events import Finish


@dataclass(frozen=True)
class Outcome:
    finish: Finish
    has_calls: bool


@dataclass(frozen=True)
class Step:
    log: ReplyLog
    model: AvailableModel
    notes: Sequence[str] = ()
    tools: tuple[prompt.Tool, ...] = ()
    last_word: str = ""

    async def run(self) -> Outcome:
        if self.log.step_count > 1:  # the model may have been withdrawn while the tools ran
            await self._check_still_offered()
        retries, notice, wait = Retries(), "", 0.0
        while True:
            async with self.log.progress("retry") as show:  # also clears what a worker that died was showing
                if wait:
                    await show(notice, None)
                    await asyncio.sleep(wait)
                    await self._check_still_offered()
            said = text_of(self.log.parts)
            try:
                return await self._call()
            except budgets.HeldByOtherCalls as held:
                wait = 0
                await self._wait_for_budget(held)
            except ProviderError as error:
                await self.log.refresh()
                delay = retries.wait_after(error, progressed=text_of(self.log.parts) != said)
                if delay is None:
                    raise
                cause = error.message.partition(". ")[0].rstrip(".")
                notice, wait = f"{cause}. Trying again in {math.ceil(delay)} s", delay

    async def _wait_for_budget(self, held: budgets.HeldByOtherCalls) -> None:
        async with self.log.progress("budget") as show:
            await show("Waiting for your other replies, which have reserved the rest of your budget", None)
            await budgets.wait_for_release(self.log.reply.author_id, held)
        await self._check_still_offered()

    async def _check_still_offered(self) -> None:
        await database.reads.run_with_retry(catalog.find, self.log.reply.model, self.log.reply.author_id)

    async def _with_context_size(self) -> AvailableModel:
        size = self.model.context_tokens or await self.model.provider.context_tokens()
        return replace(self.model, context_tokens=size)

    async def _call(self) -> Outcome:
        log = self.log
        if any(part.get("text") for part in log.step):
            await log.note(continued=log.metadata.get("continued", 0) + 1)
        if log.calls:  # text goes on, but arguments that were cut off cannot
            await log.next_step()
        model = await self._with_context_size()
        fitting = Fitting(log, model, Additions(self.notes, log.before_step, self.tools, self.last_word))
        screen = ToolScreen(log, self.model, self.tools)
        while True:
            call = Call(log, model, await fitting.history(), await screen.accepted())
            try:
                finish = await call.run()
            except ProviderError as error:
                if not await screen.explains(error):
                    fitting.give_way_to(error)
            else:
                screen.remember()
                return Outcome(finish, call.has_calls)
            await log.refresh()
