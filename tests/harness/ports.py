import contextlib
import functools
import os
import socket

_claims = []


def free_port():
    """Below the range that outgoing connections use, so that the port stays free across a restart.

    This process keeps the same number for UDP, so no other run of the tests is given it meanwhile.
    """
    while True:
        address = ("127.0.0.1", 10_000 + int.from_bytes(os.urandom(2)) % 20_000)
        claim = socket.socket(type=socket.SOCK_DGRAM)
        with socket.socket() as listener, contextlib.suppress(OSError):
            claim.bind(address)
            listener.bind(address)
            _claims.append(claim)
            return address[1]
        claim.close()


@functools.cache
def provider_port():
    """The same for test after test, since a server reads its provider's address only once."""
    return free_port()
