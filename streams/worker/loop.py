"""Claims streams from the database, keeps their leases, and hands them over when it is told to go."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator
from uuid import UUID

import structlog

from plumbing import database, tasks
from plumbing.errors import DiskFull, Unavailable
from plumbing.jobs import runner
from streams import limits, metrics
from streams.bus.notices import Notice
from streams.conf import options
from streams.log.ending import Ending
from streams.worker import leases, queue
from streams.worker.pump import Leaving, Pump
from streams.worker.writer import Writer

logger = structlog.get_logger(__name__)

POLL_SECONDS = 0.5
REST_SECONDS = 0.005  # between polls, however many notices arrive
HANDOVER_SECONDS = 3


class Worker:
    def __init__(self, only: UUID | None = None) -> None:
        """With `only`, it runs nothing but that stream and its descendants, and no periodic job."""
        self._only = only
        self._writer = Writer()
        self._slots: dict[Pump, asyncio.Task[None]] = {}
        self._wake = asyncio.Event()
        self._leaving = False
        self._polling = asyncio.Lock()
        self._renewed_at = time.monotonic()
        self._polled_at = math.inf
        self._blameless_until = 0.0

    @property
    def stuck_cleanups(self) -> int:
        return sum(pump.stuck for pump in self._slots)

    def notice(self, _: Notice) -> None:
        self._wake.set()

    @contextlib.asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        polls = tasks.repeat(self._poll, min(POLL_SECONDS, options().lease_seconds / 4), self._wake)
        jobs = [] if self._only else runner.loops(["streams"])
        async with tasks.running(self._writer.run(), polls, *jobs):
            try:
                yield
            finally:
                await self._hand_over()

    def _holding(self) -> list[Pump]:
        return [pump for pump in self._slots if not pump.released.is_set()]

    async def _poll(self) -> None:
        async with self._polling:
            try:
                await self._tend(self._holding())
                await self._wake_parents()
                await self._claim()
            except Unavailable:
                self._excuse_lost_leases()
                raise
        await asyncio.sleep(REST_SECONDS)

    async def _tend(self, pumps: list[Pump]) -> None:
        """Passes on stops and fences, and renews every lease with one heartbeat."""
        now = time.monotonic()
        if not pumps:
            self._renewed_at = now
            return
        held = {pump.stream: pump.claim.epoch for pump in pumps}
        stops = await database.commits.run(leases.inspect, held)
        disk_full = database.disk_is_full()
        for pump in pumps:
            if pump.stream not in stops:
                pump.interrupt(Leaving.FENCED)
            elif stops[pump.stream]:
                pump.interrupt(Ending.canceled())
            elif disk_full:
                pump.interrupt(Ending.failed(DiskFull()))
        if (elapsed := now - self._renewed_at) >= options().lease_seconds / 6:
            await database.commits.run(leases.renew, held, elapsed)
            self._renewed_at = now

    async def _wake_parents(self) -> None:
        if awaited := {child: ended for pump in self._slots for child, ended in pump.awaited.items()}:
            for child in awaited.keys() - await database.commits.run(leases.unfinished_among, awaited):
                awaited[child].set()

    async def _claim(self) -> None:
        has_work = await database.commits.run(queue.has_work)
        if time.monotonic() - self._polled_at > options().lease_seconds / 2:
            self._excuse_lost_leases()
        self._polled_at = time.monotonic()
        free = options().max_running - sum(not pump.awaited for pump in self._slots)
        if not has_work or free <= 0 or self._leaving or self.stuck_cleanups >= limits.STUCK_CLEANUPS:
            return
        holding = self._holding()
        claims = await database.commits.run(
            leases.claim_sessions,
            free,
            skip=[pump.stream for pump in holding],
            last_attempt=not any(pump.claim.is_last_attempt for pump in holding),
            blame=time.monotonic() > self._blameless_until,
            only=self._only,
        )
        for claim in claims:
            self._start(claim)
        if len(claims) == leases.CLAIMS_AT_ONCE:
            self._wake.set()

    def _excuse_lost_leases(self) -> None:
        """We could not reach the database, so leases that run out now are likely nobody's fault."""
        self._blameless_until = time.monotonic() + options().lease_seconds

    def _start(self, claim: leases.Claim) -> None:
        if claim.lease_ran_out:
            metrics.TAKEOVERS.inc()
        if claim.epoch > 1:
            event = "stream_taken_over" if claim.lease_ran_out else "stream_resumed"
            logger.info(event, stream=str(claim.stream), lost_leases=claim.lost_leases)
        pump = Pump(claim, self._writer)
        self._slots[pump] = asyncio.create_task(self._occupy_slot(pump))

    async def _occupy_slot(self, pump: Pump) -> None:
        structlog.contextvars.bind_contextvars(stream=str(pump.stream))
        try:
            with metrics.RUNNING.track_inprogress():
                await pump.run()
        except Exception:  # its lease now runs out, and it is tried again
            logger.exception("pump_failed")
        finally:
            del self._slots[pump]
            self._wake.set()

    async def _hand_over(self) -> None:
        """Commits what is in flight and gives the leases back. If it cannot, they run out."""
        self._leaving = True
        with contextlib.suppress(TimeoutError, Unavailable):
            async with asyncio.timeout(HANDOVER_SECONDS), self._polling:
                pumps = self._holding()
                for pump in pumps:
                    pump.interrupt(Leaving.HANDED_OVER)
                await self._give_back(pumps)
        slots = list(self._slots.values())
        for slot in slots:
            slot.cancel()
        await asyncio.gather(*slots, return_exceptions=True)

    async def _give_back(self, pumps: list[Pump]) -> None:
        """As they become free, so that one slow ending holds up no other stream."""
        while pumps:
            await asyncio.sleep(REST_SECONDS)
            free = {pump.stream: pump.claim.epoch for pump in pumps if pump.released.is_set()}
            pumps = [pump for pump in pumps if pump.stream not in free]
            if free:
                await database.commits.run(leases.give_back, free)
