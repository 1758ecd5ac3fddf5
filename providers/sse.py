"""Splits a response's bytes into its JSON payloads, without any I/O."""

import codecs
import re

from providers.base import ProviderError

EVENT_BYTES = 32 * 2**20  # the last event of a Responses stream repeats all of its output
_LEAD_IN = codecs.BOM_UTF8 + b" \t\r\n"  # any of these bytes, so it is no matter where a chunk ends
_LINE_BREAK = re.compile(rb"\r\n|\r|\n")


class Payloads:
    """Reads server-sent events, or one plain JSON document. Content types lie, so the first bytes decide."""

    def __init__(self) -> None:
        self._pending = bytearray()  # an unfinished line, or all of a plain document
        self._data = bytearray()  # the event's lines so far, each with a line feed
        self._is_plain: bool | None = None
        self._after_return = False

    def feed(self, chunk: bytes) -> list[bytes]:
        if self._is_plain is None:
            chunk = self._sniff(chunk)
        payloads = self._hold(chunk) if self._is_plain else self._read_lines(chunk)
        if len(self._pending) + len(self._data) > EVENT_BYTES:
            raise ProviderError(
                "bad_response", f"The provider sent over {EVENT_BYTES // 2**20} MiB in one event."
            )
        return payloads

    def close(self) -> list[bytes]:
        """What is left when the connection has ended. It may be a cut-off piece."""
        return [bytes(self._pending)] if self._is_plain else self._read_lines(b"\n\n\n")

    def _sniff(self, chunk: bytes) -> bytes:
        start = chunk.lstrip(_LEAD_IN)
        if start.startswith(b"<"):
            raise ProviderError(
                "bad_response", "The provider's address answered with a web page, not with a reply."
            )
        if start:
            self._is_plain = start.startswith((b"{", b"["))
        return start

    def _hold(self, chunk: bytes) -> list[bytes]:
        self._pending += chunk
        return []

    def _read_lines(self, chunk: bytes) -> list[bytes]:
        if self._after_return:  # a CRLF may be split between two chunks
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        *lines, rest = _LINE_BREAK.split(chunk) if b"\r" in chunk else chunk.split(b"\n")
        if lines and self._pending:
            lines[0], self._pending = bytes(self._pending) + lines[0], bytearray()
        self._pending += rest
        return self._payloads_in(lines)

    def _payloads_in(self, lines: list[bytes]) -> list[bytes]:
        payloads = []
        for line in lines:
            if line.startswith(b"data:"):
                value = line[5:].removeprefix(b" ")
                if self._data or not value.startswith(b":"):  # a gateway may wrap a comment as data
                    self._data += value + b"\n"
            elif not line and self._data:
                payloads.append(bytes(self._data[:-1]))
                self._data.clear()
            elif line.startswith(b"error: {"):  # a field of its own, from older llama.cpp servers
                payloads.append(b'{"error":' + line[6:] + b"}")
        return payloads


class JsonLines(Payloads):
    """Reads one JSON document from each line."""

    def __init__(self) -> None:
        super().__init__()
        self._is_plain = False

    def _payloads_in(self, lines: list[bytes]) -> list[bytes]:
        return [line for line in lines if line]
