"""One WebSocket, reading any number of streams. The scope must hold a `credential`."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Coroutine
from functools import partial
from typing import Any
from uuid import UUID

import structlog
from channels.generic.websocket import AsyncWebsocketConsumer

from plumbing.errors import DomainError, InternalError, TooMany
from streams import limits
from streams.batch import Batch
from streams.errors import NoSuchStream
from streams.events import RESYNC
from streams.readers import reader
from streams.readers.audience import Viewer
from streams.runtime import Runtime
from streams.transports import protocol
from streams.transports.rate_limit import RateLimit

logger = structlog.get_logger(__name__)

SIGNED_OUT, TOO_MANY = 4401, 4429


class StreamConsumer(AsyncWebsocketConsumer):
    channel_layer_alias = None  # the process's hub listens to the layer, once for all sockets

    def __init__(self) -> None:
        super().__init__()
        self._runtime = Runtime.current()
        self._exit = contextlib.ExitStack()
        self._tasks: set[asyncio.Task[None]] = set()
        self._joins: dict[UUID, asyncio.Task[None]] = {}
        self._rate = RateLimit()
        self._backlog: deque[str] = deque()
        self._backlog_size = 0
        self._sender: asyncio.Task[None] | None = None
        self._closed = False

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._exit.close()
            self._fall_silent()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Unlike Channels' own, this does not visit the shared sync thread for each message."""
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        if not self.scope.get("credential"):
            await self.close()
            return
        self._viewer = Viewer(self.scope["credential"], self._signed_out, self._post)
        await self.accept()
        try:
            self._exit.enter_context(self._runtime.audience.admitting(self._viewer))
        except TooMany as error:
            self._closed = True
            await self.send(protocol.error(None, error))
            await self.close(TOO_MANY)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Never waits for the client, or one that writes without reading would fill our memory."""
        if self._closed:
            return
        message = protocol.parse(text_data)
        if not self._rate.allows():
            error = TooMany(f"A socket may send {limits.SOCKET_MESSAGES_PER_SECOND} messages a second.")
            message = protocol.BadMessage(
                error, str(message.stream) if isinstance(message, protocol.Join) else None
            )
        match message:
            case protocol.Join(stream, cursor):
                self._join(stream, cursor)
            case protocol.Leave(stream):
                self._leave(stream)
            case protocol.Ping():
                self._post(protocol.PONG)
            case protocol.BadMessage(reason, name):
                self._post(protocol.error(name, reason))

    def _join(self, stream: UUID, cursor: int) -> None:
        self._leave(stream)
        if len(self._joins) >= limits.JOINS_PER_SOCKET:
            error = TooMany(f"A socket may read {limits.JOINS_PER_SOCKET} streams at once.")
            self._post(protocol.error(str(stream), error))
            return
        self._joins[stream] = self._spawn(self._relay(stream, cursor))
        self._viewer.watching[stream] = partial(self._fail, stream, NoSuchStream())

    def _leave(self, stream: UUID) -> None:
        if task := self._joins.pop(stream, None):
            del self._viewer.watching[stream]
            task.cancel()

    def _fail(self, stream: UUID, error: DomainError) -> None:
        if stream in self._joins:
            self._leave(stream)
            self._post(protocol.error(str(stream), error))

    async def _relay(self, stream: UUID, cursor: int) -> None:
        """A client that stops reading holds this up in `send`, and nothing piles up behind it."""
        name = str(stream)
        items = reader.read(self._runtime.hub, self._viewer.credential.user_id, stream, cursor)
        try:
            async with contextlib.aclosing(items):
                async for item in items:
                    await self.send(
                        protocol.frames(name, item) if isinstance(item, Batch) else protocol.end(name, item)
                    )
        except DomainError as error:
            self._fail(stream, error)
        except Exception:
            logger.exception("reader_failed", stream=name)
            self._fail(stream, InternalError())
        else:
            self._leave(stream)

    def _post(self, text: str) -> None:
        """Queues a message that has no log behind it. Too many of them give way to one `resync`."""
        if self._closed:
            return
        if self._backlog_size + len(text) > limits.SOCKET_BACKLOG_BYTES:
            self._backlog, self._backlog_size, text = deque(), 0, RESYNC
        self._backlog.append(text)
        self._backlog_size += len(text)
        if self._sender is None or self._sender.done():
            self._sender = self._spawn(self._send_backlog())

    async def _send_backlog(self) -> None:
        while self._backlog:
            text = self._backlog.popleft()
            self._backlog_size -= len(text)
            await self.send(text)

    def _signed_out(self) -> None:
        if not self._closed:
            self._fall_silent()
            self._spawn(self.close(SIGNED_OUT))

    def _fall_silent(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()

    def _spawn(self, coroutine: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
