"""Carries notices to this process's hub and worker, and over the channel layer to the others'."""

import asyncio
import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Collection
from functools import partial
from typing import Any
from uuid import UUID

import msgspec
import structlog
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from plumbing.jobs import relay
from plumbing.tasks import running
from streams import limits
from streams.bus.notices import Committed, Group, Missed, Notice, Watching
from streams.bus.watchers import Watchers

logger = structlog.get_logger(__name__)

BACKLOG = 10_000
LAYER_TIMEOUT_SECONDS = 1
ECHO_SECONDS = 1
SILENCE_SECONDS = 4
# Beyond this a notice crosses the layer without its frames, and readers fetch the rows.
LAYER_FRAME_BYTES = 64 * limits.KIB

_decode = msgspec.msgpack.Decoder(list[Notice]).decode


class Bus:
    def __init__(self) -> None:
        self.connected = True
        self._origin = secrets.token_hex(8)
        self._handlers: dict[Group, Callable[[Notice], None]] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._has_layer = False
        self._channel = ""
        self._watched: Collection[UUID] = ()
        self._watchers = Watchers()
        # Each with the channel that it is for, or none if it is for its whole group.
        self._outgoing: deque[tuple[str, Notice]] = deque(maxlen=BACKLOG)
        self._has_outgoing = asyncio.Event()

    @contextlib.asynccontextmanager
    async def serving(
        self, handlers: dict[Group, Callable[[Notice], None]], watched: Collection[UUID] = ()
    ) -> AsyncIterator[None]:
        """`watched` is a live view of the streams that have viewers here."""
        self._handlers, self._watched, self._loop = handlers, watched, asyncio.get_running_loop()
        self._has_outgoing = asyncio.Event()
        layer = get_channel_layer()
        self._has_layer = bool(layer)
        try:
            async with running(*([self._listen(layer), self._forward(layer)] if layer else [])):
                yield
        finally:
            self._handlers, self._loop = {}, None
            if layer:  # a worker's last notices are the ones that hand its streams over
                await self._flush(layer)
                await _disconnect(layer)

    def publish(self, notice: Notice) -> None:
        """For code on the event loop."""
        self._deliver(notice)
        self._send(notice)

    def publish_frames(self, notice: Committed) -> None:
        """Likewise, but to no other process than those that watch the stream."""
        self._deliver(notice)
        for channel in self._watchers.of(notice.stream):
            self._send(notice, channel)

    def watch(self, streams: Collection[UUID]) -> None:
        if streams and self._channel:
            self._send(Watching(self._channel, list(streams)))

    def _send(self, notice: Notice, channel: str = "") -> None:
        if self._has_layer:
            self._outgoing.append((channel, notice))
            self._has_outgoing.set()

    def publish_on_commit(self, notice: Notice) -> None:
        """For code in a transaction, in any thread of any process."""
        transaction.on_commit(partial(self._publish_from_thread, notice), robust=True)

    def _publish_from_thread(self, notice: Notice) -> None:
        if self._loop:
            self._loop.call_soon_threadsafe(self.publish, notice)
        elif not (layer := get_channel_layer()):
            relay.send(msgspec.msgpack.encode([notice]))
        elif self.connected:
            self._outgoing.append(("", notice))
            self.connected = async_to_sync(self._flush)(layer)

    def hear_child(self, message: bytes) -> None:
        """Without a channel layer, a job's notices come through the process that started it."""
        for notice in _decode(message):
            self._publish_from_thread(notice)

    def _deliver(self, notice: Notice) -> None:
        if handler := self._handlers.get(notice.group):
            handler(notice)

    async def _forward(self, layer: Any) -> None:
        while True:
            await self._has_outgoing.wait()
            self._has_outgoing.clear()
            if not await self._flush(layer):
                self._outgoing.append(("", Missed()))  # goes with the next flush that works
                await asyncio.sleep(ECHO_SECONDS)
                self._has_outgoing.set()

    async def _flush(self, layer: Any) -> bool:
        """Sends all that is waiting, as one message to each group or channel."""
        messages: dict[tuple[Callable[..., Any], str], list[Notice]] = {}
        while self._outgoing:
            channel, notice = self._outgoing.popleft()
            address = (layer.send, channel) if channel else (layer.group_send, notice.group)
            messages.setdefault(address, []).append(_lighten(notice))
        try:
            async with asyncio.timeout(LAYER_TIMEOUT_SECONDS):
                for (send, name), notices in messages.items():
                    await send(name, self._envelope(notices))
        except Exception:
            return False
        return True

    def _envelope(self, notices: list[Notice]) -> dict[str, Any]:
        return {"type": "notices", "origin": self._origin, "notices": msgspec.msgpack.encode(notices)}

    async def _listen(self, layer: Any) -> None:
        while True:
            try:
                await self._receive(layer)
            except Exception:
                self._set_connected(False)
                await _disconnect(layer)
                await asyncio.sleep(ECHO_SECONDS)

    async def _receive(self, layer: Any) -> None:
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(SILENCE_SECONDS) as silence:
            channel = self._channel = await layer.new_channel()
            for group in self._handlers:
                await layer.group_add(group, channel)
            async with running(self._echo(layer, channel)):
                while True:
                    message = await layer.receive(channel)
                    if message["type"] == "echo":
                        self._set_connected(True)
                        silence.reschedule(loop.time() + SILENCE_SECONDS)
                    elif message["origin"] != self._origin:
                        self._hear(_decode(message["notices"]))

    def _hear(self, notices: list[Notice]) -> None:
        for notice in notices:
            if isinstance(notice, Watching):
                self._watchers.add(notice.channel, notice.streams)
            else:
                self._deliver(notice)

    async def _echo(self, layer: Any, channel: str) -> None:
        """A dead subscription is silent, just like a quiet one, so we keep talking to ourselves."""
        while True:
            await layer.send(channel, {"type": "echo"})
            self.watch(self._watched)
            self._watchers.expire()
            await asyncio.sleep(ECHO_SECONDS)

    def _set_connected(self, connected: bool) -> None:
        if connected != self.connected:
            self.connected = connected
            self._deliver(Missed())
            logger.warning("channel_layer_back" if connected else "channel_layer_lost")


def _lighten(notice: Notice) -> Notice:
    if isinstance(notice, Committed) and sum(len(b.lines) for b in notice.batches) > LAYER_FRAME_BYTES:
        return Committed(notice.stream, notice.length, notice.status)
    return notice


async def _disconnect(layer: Any) -> None:
    """For the pub/sub layer, `flush` closes this process's connections and touches nothing shared."""
    with contextlib.suppress(Exception):
        async with asyncio.timeout(LAYER_TIMEOUT_SECONDS):
            await layer.flush()


bus = Bus()
relay.listeners.append(bus.hear_child)
