"""uvicorn, with the bounds that Daphne has here. Its `send` already waits for a slow client."""

import asyncio
import contextlib
import socket
from collections.abc import Iterator
from typing import Any

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.utils import ClientDisconnected
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from chatproject import asgi, process
from chatproject.servers import Life
from chatproject.servers.timeouts import PING_TIMEOUT_SECONDS, SILENCE_SECONDS
from chatproject.servers.uvicorn_intake import with_bounded_bodies
from streams import limits
from streams.asgi import Application

HEADER_BYTES = 64 * limits.KIB
PIPELINED_REQUESTS = 64


def serve(listener: socket.socket, life: Life) -> None:
    loop = asyncio.new_event_loop()
    loop.create_task(life).add_done_callback(process.leave)
    loop.run_until_complete(Server(asgi.application).serve([listener]))


class BoundedHttp(HttpToolsProtocol):
    """httptools takes headers of any length, and uvicorn waits for them for ever."""

    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        super().data_received(data)
        if self._header_bytes > HEADER_BYTES or len(self.pipeline) > PIPELINED_REQUESTS:
            self.send_400_response("The headers are too long, or too many requests were sent at once.")
        elif self.transport.get_protocol() is self and (not self.cycle or self.cycle.response_complete):
            self._await_request()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def _await_request(self) -> None:
        self.timeout_keep_alive_task = self.loop.call_later(SILENCE_SECONDS, self.timeout_keep_alive_handler)


class BoundedSocket(WebSocketsSansIOProtocol):
    async def send(self, message: Any) -> None:
        """As with Daphne, the application learns of a socket's end from `receive` alone."""
        try:
            await super().send(message)
        except (ClientDisconnected, RuntimeError):
            if not (self.close_sent or self.disconnected or self.transport.is_closing()):
                raise

    def handle_ping(self) -> None:
        """A pong goes past ASGI's `send`, so a client that pings without reading could fill the buffer."""
        if self.writable.is_set():
            super().handle_ping()
        else:
            self.conn.data_to_send()

    def keepalive_timeout(self) -> None:
        """Closing alone would wait for the dead client to take what is buffered."""
        super().keepalive_timeout()
        self.transport.abort()


class Server(uvicorn.Server):
    def __init__(self, application: Application) -> None:
        config = uvicorn.Config(
            with_bounded_bodies(application),
            http=BoundedHttp,
            ws=BoundedSocket,
            ws_max_size=limits.MIB,
            ws_ping_timeout=PING_TIMEOUT_SECONDS,
            ws_per_message_deflate=False,
            timeout_keep_alive=SILENCE_SECONDS,
            reset_contextvars=True,  # or a request would inherit those of the one before it
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,  # the settings say which proxy to believe
            server_header=False,
        )
        super().__init__(config)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are left to `chatproject.process`, which hands the replies over."""
        yield
