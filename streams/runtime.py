"""The long-lived parts of a process: its hub, its audience and, unless told otherwise, its worker."""

import contextlib
from collections.abc import AsyncIterator, Callable
from uuid import UUID

from plumbing import database, tasks
from streams import actions
from streams.bus import bus
from streams.bus.notices import AccessChanged, Committed, Event, Group, Missed, Notice
from streams.events import RESYNC
from streams.readers import audience, hub
from streams.worker.loop import Worker

RESYNC_SECONDS = 5


class Runtime:
    _current: "Runtime | None" = None

    def __init__(self, *, viewers: bool = True, worker: bool = True, only: UUID | None = None) -> None:
        self.hub = hub.Hub()
        self.audience = audience.Audience()
        self.worker = Worker(only) if worker else None
        self._viewers = viewers

    @classmethod
    def current(cls) -> "Runtime":
        """The latest to start. It stays after its end, for connections that arrive as the process exits."""
        if cls._current is None:
            raise RuntimeError("Streams can be read only inside `Runtime().running()`.")
        return cls._current

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator["Runtime"]:
        """Daphne has no lifespan events, so the command that starts the server enters this."""
        handlers: dict[Group, Callable[[Notice], None]] = {}
        if self._viewers:
            handlers["viewers"] = self._notice
        if self.worker:
            handlers["workers"] = self.worker.notice
        async with contextlib.AsyncExitStack() as stack:
            Runtime._current = self
            await stack.enter_async_context(bus.serving(handlers, self.hub.watched))
            await stack.enter_async_context(tasks.running(tasks.repeat(_stop_abandoned, 1)))
            if self._viewers:
                await stack.enter_async_context(self._polling())
            if self.worker:
                await stack.enter_async_context(self.worker.working())
            yield self

    def _polling(self) -> contextlib.AbstractAsyncContextManager[None]:
        return tasks.running(
            tasks.repeat(self.hub.poll, hub.POLL_SECONDS),
            tasks.repeat(self.audience.poll, audience.POLL_SECONDS, self.audience.recheck),
            tasks.repeat(self._resync, RESYNC_SECONDS),
        )

    def _notice(self, notice: Notice) -> None:
        match notice:
            case Committed():
                self.hub.committed(notice)
            case Event():
                self.audience.deliver(notice)
            case AccessChanged():
                self.audience.recheck.set()
            case Missed():
                self.audience.tell_everyone(RESYNC)

    async def _resync(self) -> None:
        """Events have no log to poll, so while the layer is down clients reload now and then instead."""
        if not bus.connected:
            self.audience.tell_everyone(RESYNC)


async def _stop_abandoned() -> None:
    await database.writes.run(actions.stop_abandoned)
