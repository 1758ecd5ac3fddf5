"""Which other processes have a viewer of which stream, so that frames cross the layer only to them."""

import time
from collections.abc import Iterable
from uuid import UUID

LASTS_SECONDS = 5  # a process says again each second what it watches


class Watchers:
    def __init__(self) -> None:
        self._until: dict[UUID, dict[str, float]] = {}

    def add(self, channel: str, streams: Iterable[UUID]) -> None:
        until = time.monotonic() + LASTS_SECONDS
        for stream in streams:
            self._until.setdefault(stream, {})[channel] = until

    def of(self, stream: UUID) -> Iterable[str]:
        return self._until.get(stream, ())

    def expire(self) -> None:
        now = time.monotonic()
        self._until = {
            stream: current
            for stream, channels in self._until.items()
            if (current := {channel: until for channel, until in channels.items() if until > now})
        }
