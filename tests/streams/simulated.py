"""An event loop whose clock jumps to the next timer, so that timing is repeatable and waiting is free."""

import asyncio
import selectors
from types import SimpleNamespace

from django.db import connections

from plumbing import database

LONGEST_SECONDS = 4000  # past a stream's longest lifetime


class Simulation:
    """Database calls run on the loop, inside the test's transaction."""

    def __init__(self, monkeypatch):
        self.calls = []  # the time and the name of each database call
        self.delays = {}  # by name, how long they take
        self.faults = {}  # by name, what the next ones raise or return instead
        self._clock = 0.0
        monkeypatch.setattr(connections, "_connections", SimpleNamespace(default=connections["default"]))
        monkeypatch.setattr(database.Threads, "run", self._call)

    @property
    def now(self):
        return round(self._clock, 4)

    def times_of(self, name):
        return [at for at, called in self.calls if called == name]

    def run(self, coroutine):
        with asyncio.Runner(loop_factory=self._loop) as runner:
            return runner.run(asyncio.wait_for(coroutine, LONGEST_SECONDS))

    def _loop(self):
        selector = selectors.DefaultSelector()
        selector.select = lambda seconds: self.block(seconds) or []
        loop = asyncio.SelectorEventLoop(selector)
        loop.time = lambda: self._clock
        return loop

    def block(self, seconds):
        """As work on the loop would."""
        self._clock += seconds

    async def _call(self, function, *args, **kwargs):
        self.calls.append((self.now, name := function.__name__))
        await asyncio.sleep(self.delays.get(name, 0))
        if not self.faults.get(name) or (fault := self.faults[name].pop(0)) is None:
            return function(*args, **kwargs)
        if isinstance(fault, Exception):
            raise fault
        return fault
