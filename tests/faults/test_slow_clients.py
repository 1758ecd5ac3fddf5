"""A client that stops reading holds up only itself, and misses nothing."""

import contextlib
import json
import struct
import uuid
from pathlib import Path
from socket import SO_LINGER, SOL_SOCKET, create_connection

import psutil
import pytest
from websockets.client import ClientProtocol
from websockets.uri import parse_uri

from streams import limits
from tests.harness.client import Client, error_of, read_events, read_frames, said
from tests.harness.waiting import PATIENCE, eventually
from tests.streams.engine import ended, open_stream

PIECE, PIECES = "x" * 16_000, 1500  # far more than the kernel's buffers hold


def flood(call, reply):
    """Waits on the reply's row, since each request for so large a message would hold its worker up."""
    for _ in range(PIECES):
        call.say(PIECE)
    call.finish()
    assert ended(reply["id"], 8 * PATIENCE).status == "complete"


def test_stalled_clients_get_everything_when_they_read_again(server, provider, ada):
    client = Client(ada, server)
    reply = client.send()
    with client.socket() as socket, client.open_events(reply) as events:
        socket.join(reply)
        flood(provider.next_call(), reply)

        assert socket.until_end(reply) == "complete"
        assert said(socket.frames[reply["id"]]) == said(read_frames(events)) == PIECE * PIECES


@pytest.mark.everything
def test_the_server_holds_nothing_back_for_a_stalled_client(server, provider, ada):
    """What it had buffered it would deliver. It has not, so it finds the log gone."""
    client = Client(ada, server)
    reply = client.send()
    with client.socket() as socket, client.open_events(reply) as events:
        socket.join(reply)
        flood(provider.next_call(), reply)

        client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")

        assert socket.until(type="error")["code"] == "not_found"
        *frames, last = read_events(events)
        assert last["event"] == "error"
        assert max(len(said(socket.frames[reply["id"]])), len(str(frames))) < len(PIECE) * PIECES


@pytest.mark.everything
def test_a_user_can_hold_so_many_connections_and_no_more(server, ada, bob):
    client = Client(ada, server)
    reply = client.send()
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(client.socket()) for _ in range(limits.CONNECTIONS_PER_USER - 64)]
        streams = [stack.enter_context(client.open_events(reply)) for _ in range(64)]
        assert all(response.ok for response in streams)
        sockets[-1].settle()

        assert error_of(client.open_events(reply)) == (429, "too_many")
        assert stack.enter_context(client.socket()).receive()["code"] == "too_many"
        stack.enter_context(Client(bob, server).socket()).settle()
        assert client.get("/api/streams/")["results"]  # no event stream holds a database connection


def test_a_socket_that_floods_is_refused_and_stays_open(server, ada):
    with Client(ada, server).socket() as socket:
        for _ in range(count := 4 * limits.SOCKET_MESSAGE_BURST):
            socket.send(type="ping")

        answers = [socket.receive() for _ in range(count)]

    assert {answer["type"] for answer in answers[: limits.SOCKET_MESSAGE_BURST]} == {"pong"}
    assert "too_many" in {answer.get("code") for answer in answers}


def test_a_socket_can_join_so_many_streams_and_no_more(site, ada, settings):
    settings.STREAMS = settings.STREAMS | {"max_per_user": 1000}
    streams = [{"id": str(open_stream(ada))} for _ in range(limits.JOINS_PER_SOCKET + 1)]
    with Client(ada, site.serve("--no-worker")).socket() as socket:
        for stream in streams:
            socket.join(stream)

        assert socket.until(type="error", code="too_many")["stream"] == streams[-1]["id"]


def test_a_socket_that_is_reset_just_after_a_message_is_let_go(server, ada):
    process = psutil.Process(server.popen.pid)
    protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{server.port}/ws/"))
    (request := protocol.connect()).headers.update(Client(ada).headers)
    with create_connection(("127.0.0.1", server.port)) as raw:
        raw.sendall(request.serialize())
        protocol.receive_data(raw.recv(4096))
        (descriptor,) = [each.fd for each in process.net_connections() if each.raddr == raw.getsockname()]
        server.freeze()
        protocol.send_text(json.dumps({"type": "leave", "stream": str(uuid.uuid4())}).encode())
        raw.sendall(b"".join(protocol.data_to_send()))
        raw.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))  # so that closing resets
    server.thaw()

    assert eventually(lambda: not Path(f"/proc/{process.pid}/fd/{descriptor}").exists(), 15)
