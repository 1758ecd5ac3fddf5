"""An entry as one line of JSON. It holds the decisions of one write, and the hash of the entry before it."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec


class Decision(msgspec.Struct):
    id: UUID
    at: datetime
    kind: str
    facts: dict[str, Any]


class Body(msgspec.Struct, omit_defaults=True):
    number: int
    at: datetime
    previous: str
    decisions: list[Decision]
    after_gap: bool = False  # an operator accepted that entries before this one are lost


class _Line(msgspec.Struct):
    hash: str
    body: msgspec.Raw


@dataclass(frozen=True)
class Position:
    """An entry's place in the chain. The default is the place before the first."""

    number: int = 0
    hash: str = ""


@dataclass(frozen=True)
class Entry:
    position: Position
    body: Body
    line: bytes


def encode(body: Body) -> Entry:
    raw = msgspec.json.encode(body)
    digest = hashlib.sha256(raw).hexdigest()
    line = msgspec.json.encode(_Line(digest, msgspec.Raw(raw))) + b"\n"
    return Entry(Position(body.number, digest), body, line)


def decode(line: bytes) -> Entry:
    """Raises `ValueError` if the line is not as it was written."""
    try:
        outer = msgspec.json.decode(line, type=_Line)
        body = msgspec.json.decode(outer.body, type=Body)
    except msgspec.DecodeError as error:
        raise ValueError(error) from None
    if hashlib.sha256(outer.body).hexdigest() != outer.hash:
        raise ValueError("The hash does not match.")
    return Entry(Position(body.number, outer.hash), body, line)
