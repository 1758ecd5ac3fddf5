"""A Chat Completions server on loopback. A script, one coroutine for each call, decides what it says."""

import asyncio
import contextlib
import json
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any, Self

from tests.harness.provider import chunk

HEADERS = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n"


class Call:
    """One request from the product. A script that returns without `finish` drops the connection."""

    def __init__(self, body: dict[str, Any], writer: asyncio.StreamWriter) -> None:
        self.messages: list[dict[str, str]] = body["messages"]
        self.hung_up_at: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._writer = writer

    def write(self, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(data)

    def respond(self) -> None:
        self.write(HEADERS)

    def say(self, text: str) -> None:
        self.write(chunk(content=text))

    def finish(self) -> None:
        self.write(chunk("stop") + b"data: [DONE]\n\n")


Script = Callable[[Call], Awaitable[None]]


class Provider:
    def __init__(self, port: int, script: Script) -> None:
        self.script = script
        self.open_calls: set[Call] = set()
        self._port = port

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", self._port, backlog=2048)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The caller may be killed in mid-request, and a call may outlast the benchmark.
        endings = (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError)
        with contextlib.closing(writer), contextlib.suppress(*endings):
            call = Call(await _read_request(reader), writer)
            self.open_calls.add(call)
            try:
                await self._play(call, reader)
            finally:
                self.open_calls.remove(call)

    async def _play(self, call: Call, reader: asyncio.StreamReader) -> None:
        """Runs the script until it returns or the caller hangs up."""
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self.script(call)), group.create_task(_note_hang_up(call, reader))]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()


async def _read_request(reader: asyncio.StreamReader) -> dict[str, Any]:
    head = await reader.readuntil(b"\r\n\r\n")
    (length,) = re.findall(rb"(?i)\r\ncontent-length: *(\d+)", head)
    return json.loads(await reader.readexactly(int(length)))


async def _note_hang_up(call: Call, reader: asyncio.StreamReader) -> None:
    with contextlib.suppress(ConnectionError):
        await reader.read()
    if not call.hung_up_at.done():
        call.hung_up_at.set_result(time.monotonic())
