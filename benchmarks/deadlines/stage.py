"""An installation that runs one watched reply at a time, whose tokens say when they were written."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from benchmarks.client import Client
from benchmarks.installation import Installation
from benchmarks.provider import Call, Provider, Script
from benchmarks.viewers import SocketViewer
from tests.harness.site import Process

SECONDS_PER_TOKEN = 0.02
ROUND_SECONDS = 90  # a round that hangs ends the benchmark with an error


async def before_headers(_: Call) -> None:
    await asyncio.Event().wait()


async def silent(call: Call) -> None:
    call.respond()
    await asyncio.Event().wait()


async def streaming(call: Call) -> None:
    called_at = time.monotonic()
    call.respond()
    while True:
        call.say(f"{called_at},{time.monotonic()} ")
        await asyncio.sleep(SECONDS_PER_TOKEN)


class Token(NamedTuple):
    called_at: float
    written_at: float
    arrived_at: float


@dataclass
class LiveReply:
    id: str
    call: Call  # its first
    viewer: SocketViewer

    async def text_from_call_after(self, moment: float) -> float:
        """When the viewer first had text from a call that was made after that moment."""
        while True:
            if token := next((each for each in self._tokens() if each.called_at > moment), None):
                return token.arrived_at
            await asyncio.sleep(0.1)

    async def delays(self, seconds: float) -> list[float]:
        """Of every token that is written in the next `seconds`, however late it comes."""
        start = time.monotonic()
        end = start + seconds
        while True:
            await asyncio.sleep(seconds / 4)
            tokens = [token for token in self._tokens() if token.written_at >= start]
            if tokens and tokens[-1].written_at > end:
                return [token.arrived_at - token.written_at for token in tokens if token.written_at <= end]

    def _tokens(self) -> Iterator[Token]:
        for text, arrival in self.viewer.deltas():
            for word in text.split():
                yield Token(*map(float, word.split(",")), arrival)


@dataclass
class Stage:
    installation: Installation
    provider: Provider
    client: Client
    other_client: Client  # the same user, on another web process if there is one
    worker: Process

    @classmethod
    @contextlib.asynccontextmanager
    async def set(cls, installation: Installation) -> AsyncIterator[Self]:
        (token,) = installation.add_users(1)
        web, other_web, worker = _start_processes(installation)
        async with (
            Provider(installation.provider_port, streaming) as provider,
            Client(token, [web.url]) as client,
            Client(token, [other_web.url]) as other_client,
        ):
            yield cls(installation, provider, client, other_client, worker)

    @contextlib.asynccontextmanager
    async def reply(self, script: Script) -> AsyncIterator[LiveReply]:
        """Enters when the provider has been called and a viewer reads. Stops the reply on the way out."""
        first_call = self._expect_call(script)
        async with asyncio.timeout(ROUND_SECONDS), asyncio.TaskGroup() as group:
            reply = await self.client.send(await self.client.conversation(), "Hello?", str(uuid.uuid4()))
            viewer = SocketViewer(self.client, reply)
            group.create_task(viewer.follow())
            while not viewer.frames:  # noqa: ASYNC110 (nothing is being timed yet)
                await asyncio.sleep(0.05)
            yield LiveReply(reply, await first_call, viewer)
            await self.other_client.stop(reply)

    async def add_successor(self) -> Process:
        """Starts a second worker. Returns the first, which holds whatever was running by then."""
        holder, self.worker = self.worker, await asyncio.to_thread(self.installation.site.worker)
        return holder

    def _expect_call(self, script: Script) -> asyncio.Future[Call]:
        first_call = asyncio.get_running_loop().create_future()

        async def noting_the_call(call: Call) -> None:
            if not first_call.done():
                first_call.set_result(call)
            await script(call)

        self.provider.script = noting_the_call
        return first_call


def _start_processes(installation: Installation) -> tuple[Process, Process, Process]:
    """Two web processes and a worker; on SQLite, one process is all three."""
    site = installation.site
    if installation.postgres is None:
        return (site.serve(),) * 3
    return site.serve("--no-worker"), site.serve("--no-worker"), site.worker()
