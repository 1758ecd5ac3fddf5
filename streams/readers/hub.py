"""Tells this process's readers how far their logs have come, from notices or else by polling."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import UUID

from plumbing import database
from streams import log
from streams.batch import Batch
from streams.bus import bus
from streams.bus.notices import Committed
from streams.models import Status
from streams.readers.cache import BatchCache

POLL_SECONDS = 0.2
QUIET_SECONDS = 15  # after which readers are woken with no news, to keep their connections alive


@dataclass
class Feed:
    """What all local readers of one stream share."""

    state: log.State
    readers: int = 0
    deleted: bool = False
    noticed: bool = False  # since the last poll
    woken_at: float = field(default_factory=time.monotonic)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def advance(self, state: log.State) -> None:
        """News can come twice or out of order, and only ever moves a feed forward."""
        if state.length > self.state.length:
            self.state = state
            self.wake()

    def wake(self) -> None:
        self.woken_at = time.monotonic()
        self.changed.set()
        self.changed.clear()


class Hub:
    def __init__(self) -> None:
        self.cache = BatchCache()
        self._feeds: dict[UUID, Feed] = {}
        self.watched = self._feeds.keys()
        self._joined = asyncio.Event()
        self._loads: dict[tuple[UUID, int], asyncio.Task[Batch | None]] = {}

    @contextlib.contextmanager
    def following(self, stream: UUID) -> Iterator[Feed]:
        if stream not in self._feeds:
            self._feeds[stream] = Feed(log.State(0, Status.QUEUED))
            self._joined.set()
            bus.watch([stream])
        feed = self._feeds[stream]
        feed.readers += 1
        try:
            yield feed
        finally:
            feed.readers -= 1
            if not feed.readers:
                del self._feeds[stream]

    def wake(self, stream: UUID) -> None:
        if feed := self._feeds.get(stream):
            feed.wake()

    def committed(self, notice: Committed) -> None:
        if feed := self._feeds.get(notice.stream):
            for batch in notice.batches:
                self.cache.put(notice.stream, batch)
            feed.noticed = True
            feed.advance(log.State(notice.length, notice.status))

    async def load(self, stream: UUID, cursor: int) -> Batch | None:
        """The batch at `cursor`, from the rows. Readers at the same cursor share one read."""
        key = (stream, cursor)
        if key not in self._loads:
            self._loads[key] = asyncio.create_task(self._load(stream, cursor))
        return await asyncio.shield(self._loads[key])

    async def _load(self, stream: UUID, cursor: int) -> Batch | None:
        try:
            batch = await database.reads.run_with_retry(log.read, stream, cursor)
        finally:
            del self._loads[stream, cursor]
        if batch:
            self.cache.put(stream, batch)
        return batch

    async def poll(self) -> None:
        """With no reader, and nothing in the cache to expire, it returns only when a reader joins."""
        self.cache.expire()
        await self._poll_quiet_feeds()
        if not (self._feeds or self._loads or self.cache.frames):
            self._joined.clear()
            await self._joined.wait()

    async def _poll_quiet_feeds(self) -> None:
        """One query, for all the streams that notices have been quiet about."""
        long_ago = time.monotonic() - QUIET_SECONDS
        quiet = {stream: feed for stream, feed in self._feeds.items() if not feed.noticed}
        for feed in self._feeds.values():
            feed.noticed = False
            if feed.woken_at < long_ago:
                feed.wake()
        states = await database.reads.run(log.states, list(quiet)) if quiet else {}
        for stream, feed in quiet.items():
            if stream in states:
                feed.advance(states[stream])
            else:
                feed.deleted = True
                feed.wake()
