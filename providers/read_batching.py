"""Lets tokens gather in the kernel until someone has a use for them. A wake-up costs more than a token."""

import contextlib
import socket
from collections.abc import Callable, Iterator
from contextvars import ContextVar

import aiohttp

BURST_BYTES = 16_384  # this much, or the connection's end, wakes us at once

# Set by the caller. It takes a function to call when it wants more, and says whether it will.
when_wanted: ContextVar[Callable[[Callable[[], None]], bool]] = ContextVar("when_wanted")


@contextlib.contextmanager
def gathering(response: aiohttp.ClientResponse) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each read."""
    connection = response.connection
    transport = connection and connection.transport
    if not (connection and transport and (defer := when_wanted.get(None))) or transport.is_closing():
        yield lambda: None
        return

    def wake_at(size: int) -> None:
        try:  # noqa: SIM105 - this runs for every read
            duplicate.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, size)
        except OSError:
            pass  # it has been closed, or this system has no such option

    def release() -> None:
        wake_at(1)

    def gather() -> None:
        if defer(release):
            wake_at(BURST_BYTES)

    def let_go() -> None:
        release()
        duplicate.close()

    duplicate = transport.get_extra_info("socket").dup()
    # The pool takes the connection back at the response's last byte, while we may still be handing over
    # its events. From then on the socket is another call's.
    connection.add_callback(let_go)
    try:
        yield gather
    finally:
        let_go()
