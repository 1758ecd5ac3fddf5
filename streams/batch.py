"""Runs of encoded frames. A frame is encoded once, then stored and sent as those bytes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from plumbing.text import clean
from streams import limits
from streams.fold import Frame


def encode(frame: Frame) -> bytes:
    try:
        encoded = msgspec.json.encode(frame)
    except UnicodeEncodeError:  # a lone surrogate
        return msgspec.json.encode(clean(frame))
    return msgspec.json.encode(clean(frame)) if b"\\u0000" in encoded else encoded


@dataclass(frozen=True, slots=True)
class Batch:
    seq: int  # of the first frame
    count: int
    lines: bytes  # one frame a line; compact JSON has no raw line break

    @property
    def end(self) -> int:
        return self.seq + self.count

    def split(self) -> list[bytes]:
        return self.lines.split(b"\n")

    def json_array(self) -> bytes:
        return b"[" + self.lines.replace(b"\n", b",") + b"]"

    def frames(self) -> list[Frame]:
        return msgspec.json.decode(self.json_array(), type=list[Frame])

    def since(self, cursor: int) -> "Batch":
        if cursor <= self.seq:
            return self
        return Batch(cursor, self.end - cursor, self.lines.split(b"\n", cursor - self.seq)[-1])


def pack(seq: int, encoded: Iterable[bytes]) -> Iterator[Batch]:
    """Numbers encoded frames from `seq` on, in as few batches as their size allows."""
    run: list[bytes] = []
    size = 0
    for frame in encoded:
        if run and size + len(frame) > limits.BATCH_BYTES:
            yield Batch(seq, len(run), b"\n".join(run))
            seq, run, size = seq + len(run), [], 0
        run.append(frame)
        size += len(frame) + 1
    if run:
        yield Batch(seq, len(run), b"\n".join(run))
