"""Whatever a client sends, it is answered, is shown only its own frames, and keeps a socket that works."""

import contextlib
import uuid
from collections import Counter
from functools import partial

from accounts.models import User
from streams import actions
from streams.transports import protocol
from tests.api.sockets import Socket
from tests.fuzz import mutations
from tests.harness.client import Client
from tests.streams.engine import Engine, frames, open_stream

REFUSALS = ("bad_request", "not_found", "bad_cursor")


@contextlib.contextmanager
def target():
    ada, eve = (User.objects.create(username=name) for name in ("ada", "eve"))
    streams = [str(open_stream(user)) for user in (ada, ada, eve, ada)]
    for ended in streams[1:]:
        actions.stop(uuid.UUID(ended))
    logs = {stream: frames(uuid.UUID(stream)) for stream in (streams[0], streams[1], streams[3])}
    with Engine(worker=False) as engine:
        yield partial(_check, partial(Socket, engine, "/ws/", Client(ada).headers), streams, logs)


def _check(connect, streams, logs, dice):
    *others, last = streams
    messages = [_message(others, dice) for _ in range(20)]
    with connect() as socket:
        for message in messages:
            socket.send_raw(message)
        socket.send(type="join", stream=last)
        socket.send(type="leave", stream=last)
        socket.send(type="join", stream="the end")
        answers = socket.until(stream="the end")[:-1]
        socket.send(type="join", stream=last)
        answers += socket.until(type="end", stream=last)

    for answer in answers:
        _check_answer(answer, logs)
    parsed = [protocol.parse(message if isinstance(message, str) else None) for message in messages]
    due = Counter(each.error.code if isinstance(each, protocol.BadMessage) else type(each) for each in parsed)
    given = Counter(answer.get("code", answer["type"]) for answer in answers)
    assert (given["pong"], given["bad_request"]) == (due[protocol.Ping], due["bad_request"])
    assert all(given[code] >= due[code] for code in REFUSALS)


def _check_answer(answer, logs):
    match answer:
        case {"type": "frames", "stream": stream, "seq": seq}:
            assert answer["frames"] == logs[stream][seq:][: len(answer["frames"])]
        case {"type": "end", "stream": stream}:
            assert answer["cursor"] == len(logs[stream])
        case {"type": "error"}:
            assert answer["code"] in REFUSALS
        case _:
            assert answer == {"type": "pong"}


def _message(streams, dice):
    name = dice.choice([*streams, str(uuid.UUID(int=1))])
    name = dice.choice([name, name, name.upper(), f"urn:uuid:{name}", name.replace("-", "")])
    message = {
        "type": dice.choice(["join", "join", "leave", "ping"]),
        "stream": name,
        "cursor": dice.randrange(3),
    }
    if dice.one_in(2):
        message = next(iter(mutations.mutated([message], dice, ["join", "leave", "ping", "cursor"])), None)
    data = mutations.encoded(message, dice)
    if dice.one_in(5):
        data = mutations.damaged(data, dice)
    return data if dice.one_in(30) else data.decode(errors="replace")
