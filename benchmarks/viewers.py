"""Readers of one reply, on either transport, that rejoin at their cursor when their connection breaks."""

import asyncio
import contextlib
import json
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

import aiohttp

from benchmarks.client import RETRY_SECONDS, UNREACHABLE, Client, WrongAnswer, accepted
from streams.fold import Frame


class Viewer(ABC):
    """It never gives up on a quiet connection, since rejoining would hide a reader that hangs."""

    def __init__(self, client: Client, reply: str) -> None:
        self.client = client
        self.reply = reply
        self.frames: list[Frame] = []
        self.arrivals: list[float] = []  # of each frame
        self.joins = 0
        self.ended = False
        self.status: str | None = None  # only a socket is told

    async def follow(self) -> None:
        """Reads to the end. Once cancelled, it can be called again."""
        while not self.ended:
            with contextlib.suppress(*UNREACHABLE):
                await self._read()
            if not self.ended:
                await asyncio.sleep(RETRY_SECONDS)

    def deltas(self) -> Iterator[tuple[str, float]]:
        """Each piece of text so far, and when it arrived."""
        for frame, arrival in zip(self.frames, self.arrivals, strict=True):
            if frame["type"] == "text-delta":
                yield frame["delta"], arrival

    @abstractmethod
    async def _read(self) -> None:
        """Reads for as long as one connection lasts."""

    def _take(self, seq: int, frames: list[Frame]) -> None:
        if seq != len(self.frames):
            raise WrongAnswer(f"{self.reply}: a viewer at cursor {len(self.frames)} was sent seq {seq}")
        self.frames += frames
        self.arrivals += [time.monotonic()] * len(frames)


class SocketViewer(Viewer):
    async def _read(self) -> None:
        async with self.client.http.ws_connect(self.client.url("/ws/")) as socket:
            await socket.send_json({"type": "join", "stream": self.reply, "cursor": len(self.frames)})
            self.joins += 1
            while not self.ended and (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
                self._handle(message.json())

    def _handle(self, message: dict[str, object]) -> None:
        match message:
            case {"type": "frames", "seq": seq, "frames": frames}:
                self._take(seq, frames)
            case {"type": "end", "cursor": cursor, "status": status}:
                self._take(cursor, [])
                self.ended, self.status = True, status
            case {"type": "error"}:
                raise WrongAnswer(f"{self.reply}: a socket was sent {message}")


class EventViewer(Viewer):
    async def _read(self) -> None:
        url = self.client.url(f"/api/messages/{self.reply}/stream/")
        headers = {"Last-Event-ID": str(len(self.frames) - 1)} if self.frames else {}
        async with self.client.http.get(url, headers=headers) as response:
            if await accepted(response):
                self.joins += 1
                await self._read_events(response.content)

    async def _read_events(self, body: aiohttp.StreamReader) -> None:
        unfinished = b""
        async for data in body.iter_any():
            *events, unfinished = (unfinished + data).split(b"\n\n")
            for event in events:
                self._handle(dict(line.split(": ", 1) for line in event.decode().split("\n")))

    def _handle(self, event: dict[str, str]) -> None:
        match event:
            case {"event": "error", "data": error}:
                raise WrongAnswer(f"{self.reply}: an event stream was sent {error}")
            case {"data": "[DONE]"}:
                self.ended = True
            case {"id": seq, "data": frame}:
                self._take(int(seq), [json.loads(frame)])
