"""Runs one claimed stream's producer, and sees it to its ending. No request or socket owns a pump."""

import asyncio
import time
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import ParamSpec, TypeVar
from uuid import UUID

import structlog
from django.db import transaction

from plumbing import database
from plumbing.errors import DiskFull, DomainError, InternalError
from streams import limits, log, metrics
from streams.conf import hook
from streams.fold import Fold, Frame
from streams.log.ending import Ending, end, end_without_hooks
from streams.log.fencing import lock_session
from streams.log.pausing import Pause, pause
from streams.worker.leases import Claim
from streams.worker.outbox import DELTA_FIELD, Outbox
from streams.worker.writer import Appender, Writer

logger = structlog.get_logger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

LAST_FRAMES = frozenset({"finish", "abort", "error"})


class Leaving(Enum):
    """Ways to leave a stream without ending it."""

    FENCED = auto()
    HANDED_OVER = auto()


class Pump:
    """The producer gets this, and uses `stream`, `claim` and the methods down to `wait_for`."""

    def __init__(self, claim: Claim, writer: Writer) -> None:
        self.claim = claim
        self.stream = claim.stream
        self.released = asyncio.Event()  # set when it will write no more
        self.stuck = False
        self.awaited: dict[UUID, asyncio.Event] = {}  # its worker sets each when that stream has ended
        self._fold: Fold | None = None
        self._queued_at = None if claim.seconds_queued is None else time.monotonic() - claim.seconds_queued
        outbox = Outbox(claim.length, claim.size)
        self._appender = Appender(writer, claim.stream, claim.epoch, outbox, self._refused)
        self._outcome: Ending | Pause | Leaving | None = None
        self._decided = asyncio.Event()
        self._producer: asyncio.Task[None] | None = None

    async def emit(self, frame: Frame) -> None:
        """Adds a frame to the log. Waits only while too much is uncommitted."""
        if self._outcome:
            raise asyncio.CancelledError  # again, for a producer that swallowed the first
        if frame["type"] in LAST_FRAMES:
            raise ValueError("A producer ends its stream by returning or raising.")
        self._appender.add(frame)
        if self._queued_at is not None and frame["type"] in DELTA_FIELD:
            metrics.FIRST_TOKEN.observe(time.monotonic() - self._queued_at)
            self._queued_at = None
        if self._appender.full:
            await self._appender.drain()

    def before_next_commit(self, callback: Callable[[], None]) -> bool:
        """After a delta, agrees to call back just in time for more of them to go with the next commit.

        Nothing is shown sooner than that, and a source that is read once a window costs far less.
        """
        return self._appender.before_next_commit(callback)

    async def committed(self) -> None:
        """Returns once all that was emitted is durable. A side effect waits for this."""
        await self._appender.drain()
        if self._outcome:
            raise asyncio.CancelledError

    async def fold(self) -> Fold:
        """The whole log so far, with the frames of earlier workers. The next call extends the same fold."""
        await self.committed()
        known, self._fold = self._fold, None  # if we are cancelled, the thread keeps it
        self._fold = await database.reads.run_with_retry(log.fold, self.stream, known)
        return self._fold

    async def guarded(self, write: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Commits a write after all that was emitted, unless a stop or a takeover came first.

        The write must be safe to repeat.
        """
        await self.committed()
        if written := await database.writes.run_with_retry(
            self._behind_fence, partial(write, *args, **kwargs)
        ):
            return written[0]
        self.interrupt(Ending.canceled())  # which does nothing if we were fenced
        raise asyncio.CancelledError

    async def wait_for(self, child: UUID) -> None:
        """Until it has ended. Meanwhile we take no slot, or parents could leave none for children."""
        try:
            await self.awaited.setdefault(child, asyncio.Event()).wait()
        finally:
            del self.awaited[child]

    def interrupt(self, outcome: Ending | Pause | Leaving) -> None:
        """The first outcome wins. The producer is cancelled, but the ending does not wait for it."""
        if self._outcome is None:
            self._outcome = outcome
            self._decided.set()
            if self._producer and self._producer is not asyncio.current_task():
                self._producer.cancel()

    async def run(self) -> None:
        """Returns when the stream is ended or left, and its producer has settled."""
        if verdict := self._verdict():
            self.interrupt(verdict)
        elif self._outcome is None:
            self._producer = asyncio.create_task(self._produce())
        try:
            await self._await_outcome()
            await self._appender.drain()
            if isinstance(self._outcome, Ending):
                await self._end(self._outcome)
            elif isinstance(self._outcome, Pause):
                await database.writes.run_with_retry(
                    pause, self.stream, self._outcome.frames, epoch=self.claim.epoch
                )
        finally:
            self.interrupt(Leaving.HANDED_OVER)
            self.released.set()
        await self._await_cleanup()

    @transaction.atomic
    def _behind_fence(self, write: Callable[[], T]) -> list[T]:
        session = lock_session(self.stream, self.claim.epoch)
        return [write()] if session and not session.stop_requested else []

    def _verdict(self) -> Ending | None:
        if self.claim.stop_requested:
            return Ending.canceled()
        if self.claim.lost_leases >= limits.ATTEMPTS:
            message = f"The server went down {limits.ATTEMPTS} times while it was writing this reply."
            return Ending.failed(DomainError("worker_lost", message))
        return None

    async def _produce(self) -> None:
        try:
            last = await hook("producer")(self)
            self.interrupt(last if isinstance(last, Pause) else Ending.complete(last))
        except DomainError as error:
            self.interrupt(Ending.failed(error))
        except (Exception, asyncio.CancelledError):
            if self._outcome is None:
                logger.exception("producer_failed", stream=str(self.stream))
                self.interrupt(Ending.failed(InternalError()))

    async def _await_outcome(self) -> None:
        try:
            async with asyncio.timeout(limits.LONGEST_LIFETIME_SECONDS - self.claim.seconds_run):
                await self._decided.wait()
        except TimeoutError:
            minutes = limits.LONGEST_LIFETIME_SECONDS // 60
            message = f"The reply was ended at its limit of {minutes} minutes."
            self.interrupt(Ending.failed(DomainError("too_long", message)))

    def _refused(self, reason: DomainError | None) -> None:
        outcome = Ending.failed(reason) if reason else Leaving.FENCED
        self.interrupt(outcome)
        self._outcome = outcome  # frames were lost, so even a stream that had finished is not complete

    async def _end(self, ending: Ending) -> None:
        while True:
            try:
                await database.writes.run_with_retry(end, self.stream, ending, epoch=self.claim.epoch)
            except DiskFull:
                await asyncio.sleep(1)
                continue
            except Exception:
                logger.exception("ending_failed", stream=str(self.stream))
                await database.writes.run_with_retry(end_without_hooks, self.stream, self.claim.epoch)
            return

    async def _await_cleanup(self) -> None:
        while self._producer and not self._producer.done():
            await asyncio.wait([self._producer], timeout=limits.CLEANUP_SECONDS)
            if self._producer.cancel() and not self.stuck:
                self.stuck = True
                logger.error("cleanup_stuck", stream=str(self.stream))
