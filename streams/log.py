"""Reads a stream's log from the database."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Subquery, Sum

from streams import limits
from streams.batch import Batch, pack
from streams.errors import BadCursor, Gone
from streams.fold import Fold
from streams.models import UNFINISHED, FrameBatch, StreamSession

ROWS_PER_READ = 2000


@dataclass(frozen=True, slots=True)
class State:
    length: int
    status: str
    pruned: bool = False

    @property
    def ended(self) -> bool:
        return self.status not in UNFINISHED

    def check(self, cursor: int) -> None:
        if not 0 <= cursor <= self.length:
            raise BadCursor
        if self.pruned and cursor < self.length:
            raise Gone


def states(streams: Collection[UUID]) -> dict[UUID, State]:
    rows = StreamSession.objects.filter(pk__in=streams).with_length()
    return {
        stream: State(length, status, log == StreamSession.Log.PRUNED)
        for stream, length, status, log in rows.values_list("pk", "length", "status", "log")  # type: ignore[misc]
    }


def read(stream: UUID, cursor: int) -> list[Batch]:
    """The next frames from `cursor`, about one batch's worth. Empty if there are none."""
    rows = FrameBatch.objects.filter(session_id=stream).order_by("first_seq")
    holding_cursor = rows.filter(first_seq__lte=cursor).reverse().values("first_seq")[:1]
    onwards = rows.filter(first_seq__gte=Subquery(holding_cursor))
    # The second query finds its own first row again, in case the log was compacted in between.
    stop, size = 0, 0
    for first_seq, count, row_size in onwards.values_list("first_seq", "count", "size")[:ROWS_PER_READ]:
        if stop > cursor and size + row_size > limits.BATCH_BYTES:
            break
        stop, size = first_seq + count, size + row_size + 1
    batches = [row.unpack() for row in onwards.filter(first_seq__lt=stop)] if stop > cursor else []
    return list(pack(cursor, (frame for batch in batches for frame in batch.since(cursor).split())))


def read_all(stream: UUID, cursor: int = 0) -> Iterator[Batch]:
    while batches := read(stream, cursor):
        yield from batches
        cursor = batches[-1].end


def fold(stream: UUID, onto: Fold | None = None) -> Fold:
    """Folds the committed frames, or only those that `onto` has not seen."""
    folded = onto or Fold()
    for batch in read_all(stream, folded.cursor):
        folded.extend(batch.frames())
    return folded


def size(stream: UUID) -> int:
    return FrameBatch.objects.filter(session_id=stream).aggregate(size=Sum("size"))["size"] or 0
