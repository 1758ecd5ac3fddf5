"""A connection whose tokens are gathering in the kernel still delivers them, and still hangs up."""

import asyncio
import contextlib

import pytest
import uvloop
from yarl import URL

from providers import http, read_batching
from tests.harness.waiting import PATIENCE

pytestmark = pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])


class Verbatim:
    finished = done = False

    def read(self, payload):
        return [payload]

    def close(self):
        return []


@contextlib.asynccontextmanager
async def gathering():
    """Gives the provider's side of the connection, the task that reads it, and the call that releases it."""
    connections, releases = asyncio.Queue(), asyncio.Queue()
    read_batching.when_wanted.set(lambda release: releases.put_nowait(release) or True)

    async def read(url):
        async with contextlib.aclosing(http.post(url, {}, {}, Verbatim())) as events:
            async for event in events:
                if event == b"last":
                    return event
        return None

    server = await asyncio.start_server(lambda *ends: connections.put_nowait(ends), "127.0.0.1")
    async with asyncio.timeout(PATIENCE), server:
        reading = asyncio.create_task(read(URL(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")))
        reader, writer = await connections.get()
        with contextlib.closing(writer):
            await reader.readuntil(b"{}")
            writer.write(b"HTTP/1.1 200 OK\r\n\r\ndata: first\n\n")
            yield reader, writer, reading, await releases.get()


@pytest.mark.parametrize("cause", ["release", "burst", "end"])
def test_what_has_gathered_is_read(run, cause):
    async def story():
        async with gathering() as (_, writer, reading, release):
            writer.write(b"data: last\n\n")
            causes = {
                "release": release,
                "burst": lambda: writer.write(b":" * read_batching.BURST_BYTES),
                "end": writer.close,
            }
            causes[cause]()
            return await reading

    assert run(story()) == b"last"


def test_a_stop_hangs_up_without_waiting_for_the_release(run):
    async def story():
        async with gathering() as (reader, _, reading, release):
            reading.cancel()
            rest = await reader.read()
            release()  # the writer still calls it, and must not fail
            return rest

    assert run(story()) == b""
