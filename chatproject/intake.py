"""Daphne's request, made to refuse a body as it arrives."""

import contextlib

from daphne.server import twisted_loop as loop  # first, since it installs Twisted's reactor

# isort: split
from daphne.http_protocol import WebRequest
from django.http import HttpResponse

from chatproject import bodies
from streams.errors import DiskFull

# Many clients read no answer until they have sent everything, so a refused body is thrown away for this long.
LINGER_SECONDS = 30


class BoundedRequest(WebRequest):
    _received = 0
    _refused = False
    # What stops it from sending more than anyone may. A long body waits until that has been looked into.
    _objection: HttpResponse | None = None

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._route = self.channel._path.partition(b"?")[0].decode("latin-1")
        if length and length > bodies.limit_of(self._route):
            self._refuse(bodies.too_large(self._route))
        elif length is None or length > bodies.ANONYMOUS_BYTES:
            self._objection = bodies.anonymous()
            self.transport.pauseProducing()
            self._invited = self._withhold_invitation()
            self._admission = loop.create_task(self._admit(length or 0))

    async def _admit(self, length: int) -> None:
        authorization, cookies = map(self._header, (b"Authorization", b"Cookie"))
        try:
            self._objection = await bodies.objection(authorization, cookies, length)
        finally:
            if self._is_open():
                self._go_on(length)

    def _go_on(self, length: int) -> None:
        if self._objection and length:
            self._refuse(self._objection)
        elif self._invited and not self._refused and not self.startedWriting:
            self.channel._send100Continue()
        self.transport.resumeProducing()

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > bodies.limit_of(self._route):
            self._refuse(bodies.too_large(self._route))
        elif self._received > bodies.ANONYMOUS_BYTES and self._objection:
            self._refuse(self._objection)
        elif not self._refused:
            self._store(data)

    def _store(self, data: bytes) -> None:
        try:
            super().handleContentChunk(data)
        except OSError:
            self._refuse(bodies.unavailable(DiskFull()))

    def _refuse(self, response: HttpResponse) -> None:
        if self._refused:
            return
        self._refused = True
        self._withhold_invitation()
        with contextlib.suppress(OSError):
            self.content.close()
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        status = f"HTTP/1.1 {response.status_code} {response.reason_phrase}\r\n"
        self.transport.write(status.encode() + response.serialize())
        loop.call_later(LINGER_SECONDS, self.transport.abortConnection)

    def _withhold_invitation(self) -> bool:
        """Twisted answers `Expect: 100-continue` at once. Returns whether the client waits for that."""
        expected = self._header(b"Expect").lower() == "100-continue"
        self.requestHeaders.removeHeader(b"Expect")
        return expected

    def _header(self, name: bytes) -> str:
        value: bytes = self.getHeader(name) or b""
        return value.decode("latin-1")

    def _is_open(self) -> bool:
        return not (self._disconnected or self.finished) and self.transport is not None

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if self._refused:
            self.transport.loseConnection()
            return
        self._parsePOSTFormSubmission = False  # Django does that
        super().requestReceived(command, path, version)

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()
