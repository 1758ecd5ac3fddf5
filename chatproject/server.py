"""Daphne, with the two bounds that it lacks: on a request's body, and on what waits for a slow client."""

import asyncio
import contextlib
import json
import socket
import time
from typing import Any

from daphne import server  # first, since it installs Twisted's reactor

# isort: split
from autobahn.exception import Disconnected
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol
from django.conf import settings
from twisted.internet import reactor
from twisted.logger import globalLogBeginner

from streams import limits

loop: asyncio.AbstractEventLoop = server.twisted_loop

# A socket that has answered no ping for this long is taken to be dead.
PING_TIMEOUT_SECONDS = 300


class Valve:
    """Twisted pauses this when a connection's buffer is full, and resumes it when that has drained."""

    def __init__(self) -> None:
        self.open = asyncio.Event()
        self.open.set()

    def pauseProducing(self) -> None:
        self.open.clear()

    def resumeProducing(self) -> None:
        self.open.set()

    stopProducing = resumeProducing


class BoundedRequest(WebRequest):
    _received = 0

    def handleContentChunk(self, data: bytes) -> None:
        """Past the limit the body is thrown away. A client that is cut off could not read our answer."""
        self._received += len(data)
        if self._received <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            super().handleContentChunk(data)
        elif self._received > 4 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            self.transport.abortConnection()

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        self._parsePOSTFormSubmission = False  # Django does that
        super().requestReceived(command, path, version)

    def process(self) -> None:
        if self._received <= (limit := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            super().process()
            return
        self.request_start = time.time()
        error = {"code": "too_large", "message": f"A request can be at most {limit // limits.MIB} MiB long."}
        self.handle_reply(
            {
                "type": "http.response.start",
                "status": 413,
                "headers": [(b"Content-Type", b"application/json")],
            }
        )
        self.handle_reply({"type": "http.response.body", "body": json.dumps({"error": error}).encode()})

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()


class BoundedSocket(WebSocketProtocol):
    def onPing(self, payload: bytes) -> None:
        """Autobahn answers past ASGI's `send`, which a client that pings without reading could fill."""
        if (valve := self.server.valve(self)) and valve.open.is_set():
            super().onPing(payload)

    def _sendAutoPing(self) -> None:
        """A second ping would orphan the first one's timeout, and drop a client that has only paused."""
        if not self.autoPingPending:
            super()._sendAutoPing()


class BoundedFactory(HTTPFactory):
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = BoundedRequest
        return protocol


class Server(server.Server):
    def __init__(self, application: Any, listener: socket.socket) -> None:
        super().__init__(application, ["adopted"], ping_timeout=PING_TIMEOUT_SECONDS, server_name="")
        self._listener = listener

    def run(self) -> None:
        """Daphne's own has no way to change the request class, and only logs a port that is taken."""
        self.connections: dict[Any, dict[str, Any]] = {}
        self.ws_factory = WebSocketFactory(self, server=self.server_name)
        self.ws_factory.protocol = BoundedSocket
        self.ws_factory.setProtocolOptions(
            autoPingTimeout=self.ping_timeout,
            allowNullOrigin=True,
            maxMessagePayloadSize=limits.MIB,
            maxFramePayloadSize=limits.MIB,
        )
        globalLogBeginner.beginLoggingTo([lambda _: None], redirectStandardIO=False, discardBuffer=True)
        self._listener.setblocking(False)
        reactor.adoptStreamPort(self._listener.fileno(), self._listener.family, BoundedFactory(self))
        self.application_checker()
        self.timeout_checker()
        asyncio.set_event_loop(loop)
        reactor.run(installSignalHandlers=False)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Makes ASGI's `send` wait while the client is not reading."""
        if message["type"] == "websocket.send" or message.get("more_body"):
            valve = self.valve(protocol)
            while valve and not valve.open.is_set():
                await valve.open.wait()
        with contextlib.suppress(Disconnected):  # a socket is closing before Daphne knows of it
            await super().handle_reply(protocol, message)

    def timeout_checker(self) -> None:
        """When data and a reset arrive together, uvloop reports the data and then stops watching."""
        for protocol in list(self.connections):
            connection = getattr(protocol.transport, "socket", None)
            if connection and connection.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                protocol.transport.abortConnection()
        super().timeout_checker()

    def protocol_disconnected(self, protocol: Any) -> None:
        if protocol in self.connections:  # a socket that fails its handshake was never added
            super().protocol_disconnected(protocol)
            if valve := self.connections[protocol].pop("valve", None):
                valve.stopProducing()

    def valve(self, protocol: Any) -> Valve | None:
        details = self.connections.get(protocol)
        if details is None or "disconnected" in details:
            return None
        if "valve" not in details:
            details["valve"] = Valve()
            if not isinstance(protocol, WebRequest):
                protocol.transport.unregisterProducer()  # still the HTTP channel, from before the upgrade
            protocol.registerProducer(details["valve"], True)
        valve: Valve = details["valve"]
        return valve
