"""Kills, freezes and restarts the parts of an installation, several at a time."""

import asyncio
import random
import signal
import subprocess
from collections import Counter
from collections.abc import Iterator
from typing import Protocol

from tests.harness.daemons import Daemon
from tests.harness.site import Site
from tests.harness.waiting import PATIENCE

SECONDS_BETWEEN = (2, 6)
SECONDS_DOWN = (0, 3)
SECONDS_FROZEN = (1, 8)  # on both sides of the lease
# Dealt like a deck of cards, so that even a short run has every kind.
DECK = [
    *[("worker", fault) for fault in ("SIGKILL", "SIGTERM", "freeze")] * 3,
    *[("web", fault) for fault in ("SIGKILL", "SIGTERM", "freeze")],
    *[("Redis", fault) for fault in ("SIGKILL", "SIGTERM", "freeze")],
    # Its crash and its fast shutdown. On SIGTERM it would wait for all its clients to leave.
    *[("PostgreSQL", fault) for fault in ("SIGQUIT", "SIGINT", "freeze")],
]


class Victim(Protocol):
    async def start(self) -> None: ...

    async def end(self, number: signal.Signals) -> None: ...

    def freeze(self) -> None: ...

    def thaw(self) -> None: ...


class Backend:
    """PostgreSQL or Redis."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self.freeze, self.thaw = daemon.freeze, daemon.thaw

    async def start(self) -> None:
        await asyncio.to_thread(self._daemon.start)

    async def end(self, number: signal.Signals) -> None:
        self._daemon.process.send_signal(number)
        await asyncio.to_thread(self._daemon.process.wait, PATIENCE)


class Supervised:
    """A web or worker process, and its successors."""

    def __init__(self, site: Site, *arguments: str, port: int | None = None) -> None:
        self.mishaps: list[str] = []
        self._site = site
        self._arguments = arguments
        self._port = port

    async def start(self) -> None:
        """A process refuses to start while the database is down, so this tries until one does."""
        while True:
            self._process = self._site.start(*self._arguments, port=self._port)
            while self._process.popen.poll() is None:
                if self._has_announced_itself():
                    return
                await asyncio.sleep(0.1)

    async def end(self, number: signal.Signals) -> None:
        if not self.check_alive():
            return
        self._process.popen.send_signal(number)
        try:
            code = await asyncio.to_thread(self._process.popen.wait, PATIENCE)
        except subprocess.TimeoutExpired:
            self._note(f"was still running {PATIENCE} s after {number.name}")
            self._process.kill()
        else:
            if code > 0:
                self._note(f"exited with {code} on {number.name}")

    def freeze(self) -> None:
        self._process.freeze()

    def thaw(self) -> None:
        self._process.thaw()

    def check_alive(self) -> bool:
        if (code := self._process.popen.poll()) is not None:
            self._note(f"exited by itself, with {code}")
        return code is None

    def _has_announced_itself(self) -> bool:
        return (self._process.url if self._port else "The worker is running.") in self._process.output

    def _note(self, mishap: str) -> None:
        self.mishaps.append(f"`{self._arguments[0]}` ({self._process.log.name}) {mishap}")


class Saboteur:
    def __init__(self, victims: dict[str, list[Victim]], seed: int) -> None:
        self.faults: Counter[str] = Counter()
        self._dice = random.Random(f"{seed} faults")
        self._healthy: dict[str, asyncio.Queue[Victim]] = {role: asyncio.Queue() for role in victims}
        for role, of_role in victims.items():
            for victim in of_role:
                self._healthy[role].put_nowait(victim)

    async def run(self, until: asyncio.Event) -> None:
        """Returns with everything running again."""
        async with asyncio.TaskGroup() as group:
            for role, fault in self._deal():
                await asyncio.sleep(self._dice.uniform(*SECONDS_BETWEEN))
                if until.is_set():
                    return
                seconds = self._dice.uniform(*(SECONDS_FROZEN if fault == "freeze" else SECONDS_DOWN))
                group.create_task(self._strike(role, fault, seconds))

    def _deal(self) -> Iterator[tuple[str, str]]:
        while True:
            yield from self._dice.sample(DECK, len(DECK))

    async def _strike(self, role: str, fault: str, seconds: float) -> None:
        victim = await self._healthy[role].get()
        self.faults[f"{role} {fault}"] += 1
        if fault == "freeze":
            victim.freeze()
            await asyncio.sleep(seconds)
            victim.thaw()
        else:
            await victim.end(signal.Signals[fault])
            await asyncio.sleep(seconds)
            await victim.start()
        self._healthy[role].put_nowait(victim)
