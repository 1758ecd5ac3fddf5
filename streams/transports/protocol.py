"""The socket's messages, without any I/O."""

import json
from dataclasses import dataclass
from uuid import UUID

from plumbing.errors import DomainError
from plumbing.json_size import measure
from streams import limits
from streams.batch import Batch
from streams.errors import BadCursor, NoSuchStream
from streams.log import State

PONG = '{"type":"pong"}'


@dataclass(frozen=True, slots=True)
class Join:
    stream: UUID
    cursor: int


@dataclass(frozen=True, slots=True)
class Leave:
    stream: UUID


@dataclass(frozen=True, slots=True)
class Ping:
    pass


Request = Join | Leave | Ping


@dataclass(frozen=True, slots=True)
class BadMessage:
    error: DomainError
    stream: str | None = None


def parse(text: str | None) -> Request | BadMessage:
    if text is None or len(text) > limits.SOCKET_MESSAGE_CHARACTERS:
        return _bad_request(
            f"A message must be text of at most {limits.SOCKET_MESSAGE_CHARACTERS} characters."
        )
    if measure(text.encode(errors="replace"), len(text)).depth > limits.SOCKET_MESSAGE_DEPTH:
        return _bad_request(f"A message can be nested at most {limits.SOCKET_MESSAGE_DEPTH} levels deep.")
    try:
        message = json.loads(text)
    except ValueError:
        return _bad_request("The message is not valid JSON.")
    match message:
        case {"type": "ping"}:
            return Ping()
        case {"type": "join" | "leave", "stream": str(name)}:
            return _about_stream(message["type"], name, message.get("cursor", 0))
        case {"type": "join" | "leave"}:
            return _bad_request('The message needs a "stream", as a string.')
    return _bad_request('A message must be an object whose "type" is "join", "leave" or "ping".')


def _about_stream(kind: str, name: str, cursor: object) -> Join | Leave | BadMessage:
    try:
        stream = UUID(name)
    except ValueError:
        return BadMessage(NoSuchStream(), name)
    if kind == "leave":
        return Leave(stream)
    if type(cursor) is not int or cursor < 0:
        return BadMessage(BadCursor(), name)
    return Join(stream, cursor)


def _bad_request(message: str) -> BadMessage:
    return BadMessage(DomainError("bad_request", message))


def frames(stream: str, batch: Batch) -> str:
    return f'{{"type":"frames","stream":"{stream}","seq":{batch.seq},"frames":{batch.json_array().decode()}}}'


def end(stream: str, state: State) -> str:
    return json.dumps({"type": "end", "stream": stream, "status": state.status, "cursor": state.length})


def error(stream: str | None, reason: DomainError) -> str:
    return json.dumps({"type": "error", "stream": stream} | reason.as_json())
