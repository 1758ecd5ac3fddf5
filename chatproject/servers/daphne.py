"""Daphne, with the two bounds that it lacks: on a request's body, and on what waits for a slow client."""

import asyncio
import io
import socket
from typing import Any

from daphne import server  # first, since it installs Twisted's reactor

# isort: split
from autobahn.exception import Disconnected
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketFactory, WebSocketProtocol
from twisted.internet import reactor
from twisted.logger import globalLogBeginner

from chatproject import asgi, process
from chatproject.servers import Life
from chatproject.servers.daphne_intake import BoundedRequest
from chatproject.servers.timeouts import PING_TIMEOUT_SECONDS
from streams import limits


def serve(listener: socket.socket, life: Life) -> None:
    server.twisted_loop.create_task(life).add_done_callback(process.leave)
    Server(asgi.application, listener).run()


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
        asyncio.set_event_loop(server.twisted_loop)
        reactor.run(installSignalHandlers=False)

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        """Hands a body over as the file that it is in. Daphne would queue all of it in memory."""
        if isinstance(protocol, WebRequest):
            scope["body_file"], protocol.content = protocol.content, io.BytesIO()
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Makes ASGI's `send` wait while the client is not reading."""
        if message["type"] == "websocket.send" or message.get("more_body"):
            valve = self.valve(protocol)
            while valve and not valve.open.is_set():
                await valve.open.wait()
        try:  # noqa: SIM105 - this runs for every message
            await super().handle_reply(protocol, message)
        except Disconnected:
            pass  # a socket is closing before Daphne knows of it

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
