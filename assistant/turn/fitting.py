"""Fits a branch to what its model can take. Often we learn that only from the model's refusals."""

import asyncio
from dataclasses import replace

from assistant.catalog.available import AvailableModel
from assistant.history.prompt_builder import Additions, History, PromptBuilder
from assistant.history.refusals import TOO_LONG
from assistant.metering import usage
from assistant.reply_log import ReplyLog, notice_frame
from assistant.turn.compaction import NEAR, Compaction
from assistant.turn.scans import wait_for_scans
from conversations.models import Message
from conversations.sources import records
from conversations.sources.references import Source
from conversations.sources.resolving import prompt_reader
from plumbing import database
from providers.base import ProviderError
from providers.failures import MESSAGES, Rejected

NO_VISION = "no_vision"
REFUSED_SHARE = 0.6  # of a prompt that was too long, we take this much to be the room
SMALLEST_ROOM_TOKENS = 100
LARGEST_ROOM_TOKENS = 10_000_000  # for a model whose context is unknown, or a history could fill the memory


class Fitting:
    def __init__(self, log: ReplyLog, model: AvailableModel, additions: Additions) -> None:
        self._log, self._model, self._additions = log, model, additions
        self._room = model.prompt_tokens or LARGEST_ROOM_TOKENS
        self._with_earlier_images = True
        self._has_earlier_images = False
        self._sees_images = model.sees_images  # until it refuses the question's own
        self._size = 0  # of the latest history
        self._too_long: int | None = None  # the size of the latest that was refused as too long

    async def history(self) -> History:
        """Summarises or leaves out what does not fit, and says so in the reply."""
        builder = await self._summarised()
        if not self._sees_images and (asked := builder.branch.asked.question) and asked.unseen_photos:
            raise ProviderError(NO_VISION, MESSAGES[NO_VISION])
        for entry in builder.quoting_files(self._room):  # here, since only these threads have connections
            await database.reads.run_with_retry(entry.with_texts)
        history = await asyncio.to_thread(builder.fit, self._room)
        self._size, self._has_earlier_images = history.size, builder.has_earlier_images
        is_over_context = (room := self._model.prompt_tokens) and usage.estimate(history.size) > room
        if is_over_context or (self._too_long and history.size >= self._too_long):
            raise ProviderError(TOO_LONG, MESSAGES[TOO_LONG])
        await self._tell_reader(history)
        return history

    def give_way_to(self, error: ProviderError) -> None:
        """Makes the next history one that the model may accept. Raises the error if there is none."""
        if error.code == TOO_LONG:
            self._too_long = self._size
            self._shrink(usage.estimate(self._size), error)
        elif self._has_earlier_images and (error.code == NO_VISION or isinstance(error, Rejected)):
            self._with_earlier_images = False  # servers word this refusal in more ways than we know
        elif error.code == NO_VISION and self._sees_images:
            self._sees_images = False  # the text in them may do
        else:
            raise error

    def _shrink(self, refused_tokens: int, error: ProviderError) -> None:
        self._room = max(int(refused_tokens * REFUSED_SHARE), 1)
        if error.context_tokens:
            self._room = min(self._room, self._model.room_in(error.context_tokens))

    async def _summarised(self) -> PromptBuilder:
        builder = await self._builder()
        while (room := self._room) >= SMALLEST_ROOM_TOKENS and usage.estimate(builder.size) > NEAR * room:
            try:
                await Compaction(self._log, self._model, builder.branch, room).run()
                return await self._builder()
            except ProviderError as error:  # even a piece of it was too long
                self._shrink(room, error)
                builder = await self._builder()
        return builder

    async def _builder(self) -> PromptBuilder:
        """What it draws on is on record before a model gets it."""
        builder = await self._read()
        while files := builder.branch.unrecognised:
            await wait_for_scans(self._log, files)
            builder = await self._read()
        if builder.sources and not await self._log.pump.guarded(_record, self._log.reply, builder.sources):
            return await self._read()  # it may have been shared just before the record, with no warning
        return builder

    async def _read(self) -> PromptBuilder:
        """Read for each call, since words may have been erased or restricted while we waited."""
        return await database.reads.run_with_retry(
            PromptBuilder,
            self._log.reply,
            replace(self._model, sees_images=self._sees_images),
            self._additions,
            earlier_images=self._with_earlier_images,
        )

    async def _tell_reader(self, history: History) -> None:
        if history.omitted:
            await self._log.note_omitted(history.omitted)
        if history.lacks_summary:
            text = "The summary of the earlier messages did not fit, so the model has not read it."
            await self._log.emit([notice_frame("no-summary", text)])
        if count := history.refused:
            what = "an earlier message" if count == 1 else f"{count} earlier messages"
            text = f"The model has not read {what}, or any files there, since it could not take them."
            await self._log.emit([notice_frame("refused-messages", text)])
        if count := history.unseen_images:
            what = "an image" if count == 1 else f"{count} images"
            text = f"The model was not shown {what} from above."
            if history.recognised_images:
                text += " It got only the text that could be recognised."
            await self._log.emit([notice_frame("unseen-images", text)])


def _record(reply: Message, sources: set[Source]) -> bool:
    """Returns whether the conversation is still private."""
    records.record(reply, sources)
    return prompt_reader(reply) is not None
