"""One writer per process commits the waiting frames of all its streams, and only then publishes."""

import asyncio
from collections.abc import Callable
from uuid import UUID

import structlog

from plumbing import database, tasks
from plumbing.errors import DatabaseDown, DomainError, InternalError
from streams import limits, metrics
from streams.batch import Batch
from streams.bus import bus
from streams.bus.notices import Committed
from streams.fold import Frame
from streams.models import Status
from streams.worker.commit import Append, Outcome, commit
from streams.worker.outbox import DELTA_FIELD, Outbox

logger = structlog.get_logger(__name__)

# The window stretches with the number of streams in it, so that each commit and each send carries more.
WINDOW_SECONDS = 0.025
SECONDS_PER_STREAM = 0.0002
LONGEST_WINDOW_SECONDS = 0.12
REST_SECONDS = 0.02  # from the end of one window's work to the next
TIMER_SLACK_SECONDS = 0.002
LONGEST_UNREAD_SECONDS = 1  # or a commit that hangs would make every source seem to stall
LOOP_TURNS_TO_READ = 2  # for the loop to read a source, and for its producer to emit


class Appender:
    """One stream's way into the writer."""

    def __init__(
        self,
        writer: "Writer",
        stream: UUID,
        epoch: int,
        outbox: Outbox,
        on_refused: Callable[[DomainError | None], None],
    ) -> None:
        """`on_refused` gets the reason why frames cannot be stored, or None if the stream was fenced."""
        self.stream = stream
        self._writer = writer
        self._epoch = epoch
        self._outbox = outbox
        self._on_refused = on_refused
        self._taken: list[Batch] = []
        self._after_delta = False
        self._refused = False
        self._drained = asyncio.Event()
        self._drained.set()

    @property
    def full(self) -> bool:
        return self._outbox.backlog > limits.BACKLOG_BYTES

    def add(self, frame: Frame) -> None:
        """Only a delta that follows another waits for the window."""
        is_delta = frame["type"] in DELTA_FIELD
        self._drained.clear()
        self._writer.schedule(self, at_once=not (is_delta and self._after_delta))
        self._after_delta = is_delta
        self._outbox.add(frame)

    def before_next_commit(self, callback: Callable[[], None]) -> bool:
        if self._after_delta:
            self._writer.before_window_closes(callback)
        return self._after_delta

    async def drain(self) -> None:
        """Returns when all that was added is committed, or never will be."""
        if not (self._drained.is_set() or self._refused):
            self._writer.schedule(self, at_once=True)
            await self._drained.wait()

    def take(self) -> Append | None:
        # A failed commit is repeated as it was, so that the backlog stays where it holds the producer back.
        self._taken = [] if self._refused else self._taken or self._outbox.take()
        if not self._taken:
            self._drained.set()
            return None
        return Append(self.stream, self._epoch, self._taken[0])

    def committed(self) -> None:
        batch = self._taken.pop(0)
        bus.publish_frames(Committed(self.stream, batch.end, Status.STREAMING, (batch,)))
        if self._taken or self._outbox.backlog:
            self._writer.schedule(self, at_once=bool(self._taken) or self.full)
        else:
            self._drained.set()

    def retry(self) -> None:
        self._writer.schedule(self, at_once=False)

    def refuse(self, reason: DomainError | None) -> None:
        self._refused = True
        self._drained.set()
        self._on_refused(reason)


class Writer:
    def __init__(self) -> None:
        self._waiting: set[Appender] = set()
        self._callbacks: list[Callable[[], None]] = []
        self._has_work = asyncio.Event()
        self._at_once = asyncio.Event()

    def schedule(self, appender: Appender, *, at_once: bool) -> None:
        self._waiting.add(appender)
        self._has_work.set()
        if at_once:
            self._at_once.set()

    def before_window_closes(self, callback: Callable[[], None]) -> None:
        self._callbacks.append(callback)
        self._has_work.set()

    async def run(self) -> None:
        async with tasks.running(tasks.repeat(self._rouse, LONGEST_UNREAD_SECONDS)):
            await self._close_windows()

    async def _close_windows(self) -> None:
        clock = asyncio.get_running_loop().time
        due = clock()
        while True:
            await self._has_work.wait()
            await tasks.wait(self._at_once, due - clock())
            if (closed := clock()) < due - TIMER_SLACK_SECONDS:
                await self._commit_waiting()
                continue
            await self._rouse()
            window = min(WINDOW_SECONDS + SECONDS_PER_STREAM * len(self._waiting), LONGEST_WINDOW_SECONDS)
            await self._commit_waiting()
            await asyncio.sleep(0)  # the readers deliver it, which takes a while if they are many
            due = max(closed + window, clock() + REST_SECONDS)

    async def _commit_waiting(self) -> None:
        if not self._callbacks:
            self._has_work.clear()
        self._at_once.clear()
        appenders, self._waiting = self._waiting, set()
        if appends := {each: append for each in appenders if (append := each.take())}:
            await self._commit(appends)

    async def _rouse(self) -> None:
        callbacks, self._callbacks = self._callbacks, []
        for callback in callbacks:
            callback()
        for _ in range(LOOP_TURNS_TO_READ if callbacks else 0):
            await asyncio.sleep(0)

    async def _commit(self, appends: dict[Appender, Append]) -> None:
        try:
            with metrics.COMMIT.time():
                outcomes = await database.commits.run(commit, list(appends.values()))
        except DatabaseDown:
            outcomes = [Outcome.BUSY] * len(appends)
            await asyncio.sleep(database.RETRY_SECONDS)
        except Exception as error:
            await self._isolate(appends, error)
            return
        for appender, outcome in zip(appends, outcomes, strict=True):
            match outcome:
                case Outcome.COMMITTED:
                    appender.committed()
                case Outcome.BUSY:
                    appender.retry()
                case Outcome.FENCED:
                    appender.refuse(None)

    async def _isolate(self, appends: dict[Appender, Append], error: Exception) -> None:
        """Finds the stream that failed a commit, so that it fails alone."""
        if len(appends) > 1:
            for appender, append in appends.items():
                await self._commit({appender: append})
            return
        (appender,) = appends
        logger.error("commit_failed", stream=str(appender.stream), exc_info=error)
        appender.refuse(error if isinstance(error, DomainError) else InternalError())
