"""One step of a reply: the model is asked, and asked again if the call breaks, until it finishes."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass

from assistant import usage
from assistant.catalog import Offer
from assistant.history.material import Additions, Material
from assistant.providers import prompt
from assistant.providers.base import ProviderError
from assistant.providers.events import Finish
from assistant.reply_log import ReplyLog
from assistant.turn.call import Call
from assistant.turn.compaction import NEAR, Compaction
from assistant.turn.retries import Dropped, Retries
from conversations.models import text_of
from streams import database

REFUSED_SHARE = 0.7  # of a prompt that was too long, we take this much to be the room


@dataclass(frozen=True)
class Outcome:
    finish: Finish
    has_calls: bool


@dataclass(frozen=True)
class Step:
    log: ReplyLog
    offer: Offer
    notes: Sequence[str] = ()
    tools: tuple[prompt.Tool, ...] = ()
    last_word: str = ""

    async def run(self) -> Outcome:
        retries, notice, wait = Retries(), "", 0.0
        while True:
            async with self.log.progress("retry") as show:  # also clears what a worker that died was showing
                if wait:
                    await show(notice, None)
                    await asyncio.sleep(wait)
            said = text_of(self.log.parts)
            try:
                return await self._call()
            except ProviderError as error:
                await self.log.refresh()
                delay = retries.wait_after(error, progressed=text_of(self.log.parts) != said)
                if delay is None:
                    raise
                cause = error.message.partition(". ")[0].rstrip(".")
                notice, wait = f"{cause}. Trying again in {math.ceil(delay)} s", delay

    async def _call(self) -> Outcome:
        log = self.log
        if any(part.get("text") for part in log.step):
            await log.note(continued=log.metadata.get("continued", 0) + 1)
        if log.calls:  # text goes on, but arguments that were cut off cannot
            await log.next_step()
        material, room = await self._material(), self.offer.prompt_tokens
        if room and usage.estimate(material.size) > NEAR * room:
            await Compaction(log, self.offer, material.branch, room).run()
            material = await self._material()
        try:
            return await self._ask(material)
        except ProviderError as error:
            # Nobody has said how large the context is, or our estimate was low.
            smaller = int(usage.estimate(material.size) * REFUSED_SHARE)
            if (
                error.code != "context_too_long"
                or not await Compaction(log, self.offer, material.branch, smaller).run()
            ):
                raise
        await log.refresh()
        return await self._ask(await self._material())

    async def _material(self) -> Material:
        """Read for each call, since words may have been erased or restricted while we waited."""
        additions = Additions(self.notes, self.log.before_step, self.tools, self.last_word)
        return await database.reads.insist(Material, self.log.reply, self.offer, additions)

    async def _ask(self, material: Material) -> Outcome:
        history = await asyncio.to_thread(material.fit)
        if history.omitted:
            await self.log.note_omitted(history.omitted)
        call = Call(self.log, self.offer, history, self.tools)
        if finish := await call.run():
            return Outcome(finish, call.has_calls)
        raise Dropped
