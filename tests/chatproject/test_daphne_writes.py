"""The two short cuts on a frame's way out of Daphne give the bytes that the long way would."""

import socket

import pytest
from twisted.internet import tcp
from twisted.internet.error import ConnectionLost
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactor, StringTransport
from websockets.frames import Frame, Opcode

from chatproject.servers.daphne import BoundedSocket, WebSocketProtocol, write_through


@pytest.fixture
def websocket(monkeypatch):
    websocket = BoundedSocket()
    websocket.state, websocket.transport, websocket.passed_on = websocket.STATE_OPEN, StringTransport(), []
    monkeypatch.setattr(
        WebSocketProtocol, "serverSend", lambda self, *message: self.passed_on.append(message)
    )
    return websocket


@pytest.mark.parametrize(
    ("letter", "count"), [("a", 0), ("a", 125), ("a", 126), ("é", 62), ("é", 63), ("😀", 2**14 - 1)]
)
def test_a_short_text_is_framed_by_its_length_in_bytes(websocket, letter, count):
    websocket.serverSend(text := letter * count)

    assert websocket.transport.value() == Frame(Opcode.TEXT, text.encode()).serialize(mask=False)


@pytest.mark.parametrize(
    ("content", "binary", "state"),
    [("😀" * 2**14, False, "STATE_OPEN"), (b"a", True, "STATE_OPEN"), ("a", False, "STATE_CLOSING")],
    ids=["long", "binary", "closing"],
)
def test_any_other_message_is_left_to_autobahn(websocket, content, binary, state):
    websocket.state = getattr(websocket, state)

    websocket.serverSend(content, binary)

    assert (websocket.transport.value(), websocket.passed_on) == (b"", [(content, binary)])


@pytest.fixture
def ends():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.settimeout(5)
        transport = tcp.Connection(ours, Protocol(), MemoryReactor())
        transport.connected = True
        write_through(transport)
        yield transport, theirs


def test_a_write_goes_out_without_asking_the_loop(ends):
    transport, client = ends
    first = transport.write
    write_through(transport)  # as for a second request on the connection

    transport.write(b"a")
    transport.writeSequence([b"b", b"c"])

    assert (client.recv(9), transport.reactor.getWriters(), transport.write) == (b"abc", [], first)


@pytest.mark.parametrize("rounds_before", [0, 1], ids=["while queued", "while half sent"])
def test_what_does_not_fit_is_queued_and_nothing_overtakes_it(ends, rounds_before):
    transport, client = ends
    transport.write(long := bytes(range(256)) * 2**13)
    received = client.recv(len(long))
    for _ in range(rounds_before):
        transport.doWrite()
        received += client.recv(len(long))

    transport.write(b"last")

    while len(received) < len(long) + 4:
        transport.doWrite()
        received += client.recv(len(long))
    assert received == long + b"last"


def test_a_write_to_a_client_that_has_gone_is_left_for_twisted_to_report(ends):
    transport, client = ends
    client.close()

    transport.write(b"a")

    assert isinstance(transport.doWrite(), ConnectionLost)
