"""Tells whether a server had closed a kept connection before a request reached it."""

import socket
import struct
import sys

BYTES_ACKED = struct.Struct("=120xQ")  # tcpi_bytes_acked, in Linux's struct tcp_info


class IdleSocket:
    """Made before the request is written, from a duplicate of the socket that outlives the transport."""

    def __init__(self, duplicate: socket.socket) -> None:
        self._socket = duplicate
        self._acknowledged_before = self._acknowledged()

    def is_closing(self) -> bool:
        """A server says nothing between requests but goodbye, which a busy event loop has not read yet."""
        try:
            self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True

    def took_nothing(self) -> bool:
        """After an orderly close, which acknowledges all that came before it. False if that is not known."""
        return bool(self._acknowledged_before) and self._acknowledged() == self._acknowledged_before

    def _acknowledged(self) -> int | None:
        if sys.platform != "linux":
            return None
        try:
            info = self._socket.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, BYTES_ACKED.size)
            return int(BYTES_ACKED.unpack(info)[0])
        except (OSError, struct.error):
            return None
