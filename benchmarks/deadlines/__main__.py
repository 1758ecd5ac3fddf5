"""Measures how soon a stop, a takeover, a frame and a revocation take effect.

Run it with `python -m benchmarks.deadlines`.
Every time is taken outside the product, so it includes the request and the way to the viewer.
"""

import argparse
import asyncio
import contextlib
import random
import statistics
import sys
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from benchmarks.deadlines.access import REVOCATIONS, time_revocation
from benchmarks.deadlines.stage import Stage, before_headers, silent, streaming
from benchmarks.installation import Installation, install
from benchmarks.provider import Script
from tests.harness.site import Process

LEASE_SECONDS = 5
STOP_LIMIT = DELIVERY_LIMIT = 0.1
POLLING_LIMIT = HANDOVER_LIMIT = 1
REVOCATION_LIMIT = 2
TAKEOVER_LIMIT = LEASE_SECONDS + 2
RECONNECT_SECONDS = 5  # that Redis has been back, before delivery must be quick again
SAMPLE_SECONDS = 2
PROVIDERS = {"streaming": streaming, "silent after headers": silent, "before headers": before_headers}


@dataclass
class Figure:
    name: str
    limit: float
    seconds: list[float]

    @property
    def met(self) -> bool:
        return max(self.seconds) < self.limit

    def __str__(self) -> str:
        times = (statistics.median(self.seconds), max(self.seconds), self.limit)
        columns = "".join(f"{each * 1000:>9,.0f}" for each in times)
        return f"{self.name:<52}{len(self.seconds):>8}{columns}  {'ok' if self.met else 'MISSED'}"


async def off_beat() -> None:
    """So that the rounds do not fall into step with a poll or a heartbeat."""
    await asyncio.sleep(random.uniform(0.2, 1.2))


async def time_stop(stage: Stage, script: Script) -> float:
    async with stage.reply(script) as reply:
        await off_beat()
        started = time.monotonic()
        await stage.other_client.stop(reply.id)
        return await reply.call.hung_up_at - started


async def stops(stage: Stage, setting: str, limit: float, rounds: int) -> AsyncIterator[Figure]:
    for name, script in PROVIDERS.items():
        yield Figure(
            f"Stop, {setting}, {name}", limit, [await time_stop(stage, script) for _ in range(rounds)]
        )


async def revocations(stage: Stage, setting: str, rounds: int) -> AsyncIterator[Figure]:
    for name, change in REVOCATIONS.items():
        seconds = [await time_revocation(stage, change) for _ in range(rounds)]
        yield Figure(f"{name}, {setting}", REVOCATION_LIMIT, seconds)


async def time_takeover(stage: Stage, fault: Callable[[Process], None]) -> float:
    """From the fault to the first text that another worker's call brings to a viewer."""
    async with stage.reply(streaming) as reply:
        holder = await stage.add_successor()
        await off_beat()
        started = time.monotonic()
        fault(holder)
        arrival = await reply.text_from_call_after(started)
    holder.kill()
    return arrival - started


async def takeovers(stage: Stage, rounds: int) -> AsyncIterator[Figure]:
    for name, limit, fault in (
        ("Takeover after kill -9", TAKEOVER_LIMIT, Process.kill),
        ("Takeover after a freeze", TAKEOVER_LIMIT, Process.freeze),
        ("Handover on SIGTERM", HANDOVER_LIMIT, lambda worker: worker.popen.terminate()),
    ):
        yield Figure(name, limit, [await time_takeover(stage, fault) for _ in range(rounds)])


@contextlib.asynccontextmanager
async def without_redis(installation: Installation) -> AsyncIterator[None]:
    await asyncio.to_thread(installation.redis.stop)
    yield
    await asyncio.to_thread(installation.redis.start)
    await asyncio.sleep(RECONNECT_SECONDS)


async def deliveries(stage: Stage, rounds: int) -> AsyncIterator[Figure]:
    """From the provider's write to the viewer, for each token of replies that live through an outage."""
    up, down, back = [], [], []
    for _ in range(rounds):
        async with stage.reply(streaming) as reply:
            up += await reply.delays(SAMPLE_SECONDS)
            async with without_redis(stage.installation):
                down += await reply.delays(SAMPLE_SECONDS)
            back += await reply.delays(SAMPLE_SECONDS)
    yield Figure("Delivery, Redis up", DELIVERY_LIMIT, up)
    yield Figure("Delivery, Redis down", POLLING_LIMIT, down)
    yield Figure(f"Delivery, {RECONNECT_SECONDS} s after Redis is back", DELIVERY_LIMIT, back)


async def in_one_process(installation: Installation, rounds: int) -> AsyncIterator[Figure]:
    async with Stage.set(installation) as stage:
        async for figure in stops(stage, "one process on SQLite", STOP_LIMIT, rounds):
            yield figure
        async for figure in revocations(stage, "on SQLite", rounds):
            yield figure


async def across_processes(installation: Installation, rounds: int) -> AsyncIterator[Figure]:
    async with Stage.set(installation) as stage:
        async for figure in stops(stage, "across processes", STOP_LIMIT, rounds):
            yield figure
        async with without_redis(installation):
            async for figure in stops(stage, "Redis down", POLLING_LIMIT, rounds):
                yield figure
            async for figure in revocations(stage, "Redis down", rounds):
                yield figure
        for figures in (
            revocations(stage, "Redis up", rounds),
            deliveries(stage, rounds),
            takeovers(stage, rounds),
        ):
            async for figure in figures:
                yield figure


async def report(figures: AsyncIterator[Figure]) -> bool:
    verdicts = []
    async for figure in figures:
        print(figure, flush=True)
        verdicts.append(figure.met)
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    if (rounds := parser.parse_args().rounds) < 1:
        parser.error("--rounds must be 1 or more")
    print(f"{'In milliseconds':<52}{'samples':>8}{'median':>9}{'worst':>9}{'limit':>9}")
    verdicts = []
    for measure, distributed in ((in_one_process, False), (across_processes, True)):
        with install(distributed=distributed, STEADYCHAT_LEASE_SECONDS=str(LEASE_SECONDS)) as installation:
            verdicts.append(asyncio.run(report(measure(installation, rounds))))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
