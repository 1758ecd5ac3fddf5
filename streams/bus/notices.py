"""Hints that something was committed. Each only wakes a poll early, so any may be lost."""

from typing import ClassVar, Literal
from uuid import UUID

from msgspec import Struct

from streams.batch import Batch

Group = Literal["viewers", "workers"]


class Committed(Struct, tag=True):
    """The log is this long, and ends with these batches."""

    group: ClassVar[Group] = "viewers"
    stream: UUID
    length: int
    status: str
    batches: tuple[Batch, ...] = ()


class Event(Struct, tag=True):
    """A message for every socket of these users."""

    group: ClassVar[Group] = "viewers"
    users: list[str]
    text: str


class AccessChanged(Struct, tag=True):
    group: ClassVar[Group] = "viewers"


class Missed(Struct, tag=True):
    """Notices may have been lost."""

    group: ClassVar[Group] = "viewers"


class WorkChanged(Struct, tag=True):
    """A session may be ready to claim, or a running one was stopped or fenced."""

    group: ClassVar[Group] = "workers"


class Watching(Struct, tag=True):
    """The process that listens on this channel has viewers of these streams."""

    group: ClassVar[Group] = "workers"
    channel: str
    streams: list[UUID]


Notice = Watching | Committed | Event | AccessChanged | Missed | WorkChanged
