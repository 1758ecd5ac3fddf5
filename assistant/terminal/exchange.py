"""One question and its reply. This process offers to run it, but reads its log like any other client."""

import asyncio
import contextlib
import signal
from uuid import UUID

from django.db import transaction

from accounts.models import User
from assistant.actions import approvals
from assistant.actions.replies import send_message
from assistant.terminal.consent import NO_TERMINAL, ask_consent
from assistant.terminal.narrator import Narrator
from assistant.terminal.outcome import Outcome, shortfall_of
from assistant.terminal.screen import Screen
from conversations.actions import create_conversation
from plumbing import database, tasks
from plumbing.errors import DomainError
from streams import actions as streams
from streams.batch import Batch
from streams.errors import Gone, NoSuchStream
from streams.fold import Fold, Frame, Part
from streams.readers import reader
from streams.readers.hub import Hub
from streams.runtime import Runtime
from streams.worker.pump import LAST_FRAMES

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 10  # how long a stop may wait, for the database or for whoever reads the output


class Exchange:
    def __init__(self, user: User) -> None:
        self._user = user
        self._stopping = asyncio.Event()
        self._screen = Screen(on_closed=self._stopping.set)
        self._narrator = Narrator(self._screen)
        self._fold = Fold()
        self._shortfall = "The reply was left before its end was stored."
        self._questions: dict[str, asyncio.Task[None]] = {}
        self._terminal = asyncio.Lock()
        self._patience = asyncio.timeout(None)

    async def run(self, prompt: str, model: str | None, budget: float | None) -> Outcome:
        """Raises only if the message is refused."""
        with contextlib.suppress(TimeoutError):
            async with self._patience:
                for number in SIGNALS:
                    asyncio.get_running_loop().add_signal_handler(number, self._interrupt)
                reply = await database.writes.run(self._send, prompt, model, budget)
                async with Runtime(only=reply).running() as runtime, tasks.running(self._stop(reply)):
                    await self._follow(runtime.hub, reply)
                self._screen.end_line()
                await self._screen.written()
        if error := self._screen.failure:
            return Outcome(self._fold, self._shortfall or f"The reply was not printed: {error.strerror}.")
        return Outcome(self._fold, self._shortfall)

    @transaction.atomic
    def _send(self, prompt: str, model: str | None, budget: float | None) -> UUID:
        member, _ = create_conversation(self._user)
        return send_message(
            self._user, member.conversation_id, prompt, model=model, time_budget=budget
        ).reply.pk

    def _interrupt(self) -> None:
        if self._patience.when() is None:
            self._stopping.set()
            with contextlib.suppress(RuntimeError):  # it is over already
                self._patience.reschedule(asyncio.get_running_loop().time() + STOP_SECONDS)

    async def _stop(self, reply: UUID) -> None:
        await self._stopping.wait()
        await database.writes.run_with_retry(streams.stop, reply)

    async def _follow(self, hub: Hub, reply: UUID) -> None:
        try:
            async for batch in reader.read(hub, self._user.pk, reply, 0):
                for frame in batch.frames() if isinstance(batch, Batch) else ():
                    self._take(reply, frame)
        except (NoSuchStream, Gone):
            self._shortfall = "The reply was deleted."
        finally:
            for question in self._questions.values():
                question.cancel()
            await asyncio.gather(*self._questions.values(), return_exceptions=True)

    def _take(self, reply: UUID, frame: Frame) -> None:
        self._fold.apply(frame)
        self._narrator.show(frame)
        if frame["type"] in LAST_FRAMES:
            self._shortfall = shortfall_of(frame)
        elif frame["type"] == "tool-approval-request":
            [call] = [part for part in self._fold.parts if part.get("toolCallId") == frame["toolCallId"]]
            self._questions[frame["approvalId"]] = asyncio.create_task(self._ask(reply, call))
        elif frame["type"] == "tool-approval-response":  # perhaps from another device
            self._questions[frame["approvalId"]].cancel()

    async def _ask(self, reply: UUID, call: Part) -> None:
        async with self._terminal:
            self._screen.make_room()
            await self._screen.written()
            approved, reason = await ask_consent(call)
        if reason == NO_TERMINAL:
            self._screen.note(f"Tool {call['toolName']} needs approval, and there is no terminal to ask on.")
        try:
            await database.writes.run_with_retry(
                approvals.answer_approval,
                self._user,
                reply,
                call["approval"]["id"],
                approved=approved,
                reason=reason,
            )
        except approvals.Answered:
            pass
        except DomainError as error:  # it would wait for an answer that cannot come
            self._screen.note(error.message)
            self._stopping.set()
