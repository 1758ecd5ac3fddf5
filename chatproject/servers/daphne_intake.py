"""Daphne's request, made to refuse a body as it arrives."""

import contextlib

from daphne.server import twisted_loop as loop  # first, since it installs Twisted's reactor

# isort: split
from daphne.http_protocol import WebRequest
from django.http import HttpResponse

from chatproject.servers import bodies
from chatproject.servers.timeouts import LINGER_SECONDS


class BoundedRequest(WebRequest):
    _refused = False

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._allowance = bodies.Allowance(self.channel._path.partition(b"?")[0].decode("latin-1"), length)
        if self._allowance.needs_review:
            self.transport.pauseProducing()
            self._invited = self._withhold_invitation()
            self._admission = loop.create_task(self._admit())
        elif refusal := self._allowance.refusal():
            self._refuse(refusal)

    async def _admit(self) -> None:
        try:
            await self._allowance.review(self._header(b"Authorization"), self._header(b"Cookie"))
        finally:
            if self._is_open():
                self._go_on()

    def _go_on(self) -> None:
        if refusal := self._allowance.refusal():
            self._refuse(refusal)
        elif self._invited and not self._refused and not self.startedWriting:
            self.channel._send100Continue()
        self.transport.resumeProducing()

    def handleContentChunk(self, data: bytes) -> None:
        if refusal := self._allowance.count(data):
            self._refuse(refusal)
        elif not self._refused:
            self._store(data)

    def _store(self, data: bytes) -> None:
        try:
            super().handleContentChunk(data)
        except OSError:
            self._refuse(bodies.disk_full())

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
