"""Either server bounds what a client can make it hold, below the level of a request or a message."""

import contextlib
from socket import create_connection

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from streams import limits
from tests.harness.client import Client
from tests.harness.waiting import PATIENCE


def test_headers_without_end_are_cut_off(server):
    with create_connection(("127.0.0.1", server.port), PATIENCE) as raw:
        raw.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ")

        with pytest.raises(ConnectionError):
            raw.sendall(b"x" * 64 * limits.MIB)


def test_a_socket_is_not_compressed_and_is_closed_by_a_message_over_a_mebibyte(server, ada):
    url = f"ws://127.0.0.1:{server.port}/ws/"
    with connect(url, additional_headers=Client(ada).headers, open_timeout=PATIENCE) as socket:
        assert not socket.protocol.extensions
        socket.send("x" * limits.MIB)
        assert "bad_request" in socket.recv(PATIENCE)

        with contextlib.suppress(ConnectionClosed):
            socket.send("x" * (limits.MIB + 1))

        with pytest.raises(ConnectionClosed):
            socket.recv(PATIENCE)
    assert "Traceback" not in server.output
