"""The recent batches of one process, bounded in bytes, in frames and in age."""

import sys
import time
from collections import OrderedDict
from uuid import UUID

from streams import limits
from streams.batch import Batch

ENTRY_BYTES = 400  # what the key, the Batch and their place in the dictionary add


class BatchCache:
    def __init__(self) -> None:
        self.bytes = 0
        self.frames = 0
        self._entries: OrderedDict[tuple[UUID, int], tuple[Batch, float]] = OrderedDict()

    def get(self, stream: UUID, cursor: int) -> Batch | None:
        entry = self._entries.get((stream, cursor))
        return entry[0] if entry else None

    def put(self, stream: UUID, batch: Batch) -> None:
        if (stream, batch.seq) in self._entries:
            return
        self._entries[stream, batch.seq] = (batch, time.monotonic() + limits.CACHE_SECONDS)
        self._count(batch, +1)
        while self.bytes > limits.CACHE_BYTES or self.frames > limits.CACHE_FRAMES:
            self._drop_oldest()

    def expire(self) -> None:
        now = time.monotonic()
        while self._entries and next(iter(self._entries.values()))[1] <= now:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        _, (batch, _) = self._entries.popitem(last=False)
        self._count(batch, -1)

    def _count(self, batch: Batch, sign: int) -> None:
        self.bytes += sign * (sys.getsizeof(batch.lines) + ENTRY_BYTES)
        self.frames += sign * batch.count
