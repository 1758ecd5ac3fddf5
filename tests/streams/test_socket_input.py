"""Whatever a client sends, it gets an answer and keeps its socket."""

import json
import uuid

from streams import limits
from tests.harness.client import Client


def ping_nested(depth):
    return f'{{"type": "ping", "padding": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'


MALFORMED = [
    *("", "{", "[]", "null", "7", "{}", "\x00", "[" * 4000, b'{"type": "ping"}'),
    *('{"type": "dance"}', '{"type": ["join"]}', '{"type": "\\ud800"}'),
    *('{"type": "join"}', '{"type": "join", "stream": 7}', '{"type": "leave", "stream": null}'),
    json.dumps({"type": "ping", "padding": "x" * limits.SOCKET_MESSAGE_CHARACTERS}),
    ping_nested(limits.SOCKET_MESSAGE_DEPTH + 1),
]


def answer(socket):
    while (message := socket.receive())["type"] == "event":
        pass
    return message["type"], message.get("stream"), message.get("code")


def test_a_malformed_message_gets_an_error_and_disturbs_no_join(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket:
        socket.join(reply)
        call.say("Before")
        socket.until_said(reply, "Before")

        for message in MALFORMED:
            socket.connection.send(message)
            assert answer(socket) == ("error", None, "bad_request"), message[:99]
        socket.connection.send(ping_nested(limits.SOCKET_MESSAGE_DEPTH))
        assert answer(socket) == ("pong", None, None)

        call.answer(" and after")
        assert socket.until_end(reply) == "complete"
        assert socket.frames[reply["id"]] == client.frames(reply)


def test_a_join_that_cannot_be_served_gets_an_error_that_names_its_stream(site, ada, eve):
    client = Client(ada, site.serve("--no-worker"))
    mine, theirs = client.send(), Client(eve, client.server).send()
    with client.socket() as socket:
        for stream in (theirs["id"], mine["parent"], str(uuid.uuid4()), "", "\x00\ud800"):
            socket.send(type="join", stream=stream, cursor=0)
            assert answer(socket) == ("error", stream, "not_found")

        for cursor in (-1, 1, 10**30, 0.5, "0", True, None, [0]):
            socket.send(type="join", stream=mine["id"], cursor=cursor)
            assert answer(socket) == ("error", mine["id"], "bad_cursor"), cursor

        socket.send(type="leave", stream=mine["id"])
        socket.send(type="ping", unknown="ignored")
        assert answer(socket) == ("pong", None, None)


def test_a_flood_is_answered_message_for_message_and_told_to_slow_down(site, ada):
    with Client(ada, site.serve("--no-worker")).socket() as socket:
        answers = []
        while ("error", None, "too_many") not in answers:
            assert len(answers) < 20 * limits.SOCKET_MESSAGE_BURST
            for _ in range(limits.SOCKET_MESSAGE_BURST):
                socket.send(type="ping")
            answers += [answer(socket) for _ in range(limits.SOCKET_MESSAGE_BURST)]

    assert set(answers[: limits.SOCKET_MESSAGE_BURST]) == {("pong", None, None)}
