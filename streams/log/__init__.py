"""A stream's log in the database."""

import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db import connection
from django.db.models import Sum

from streams import limits
from streams.batch import Batch
from streams.bus import bus
from streams.bus.notices import Committed
from streams.errors import BadCursor, Gone
from streams.fold import Fold
from streams.models import UNFINISHED, FrameBatch, Status, StreamSession

# One statement, so that a compaction cannot come between finding the rows and reading them.
NEXT_ROWS = """
    WITH start AS (
        SELECT max(first_seq) AS seq FROM streams_framebatch
        WHERE session_id = %(stream)s AND first_seq <= %(cursor)s
    ), sizes AS (
        SELECT first_seq, size FROM streams_framebatch
        WHERE session_id = %(stream)s AND first_seq >= (SELECT seq FROM start) ORDER BY first_seq LIMIT 4000
    ), totals AS (
        SELECT first_seq, sum(size + 1) OVER (ORDER BY first_seq ROWS UNBOUNDED PRECEDING) AS bytes FROM sizes
    )
    SELECT first_seq, count, compressed, data FROM streams_framebatch
    WHERE session_id = %(stream)s AND first_seq BETWEEN (SELECT seq FROM start)
        AND coalesce((SELECT max(first_seq) FROM totals WHERE bytes <= %(bytes)s), (SELECT seq FROM start))
    ORDER BY first_seq"""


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


def read(stream: UUID, cursor: int) -> Batch | None:
    """The next frames from `cursor`, as many as fit in a batch."""
    with connection.cursor() as query:
        query.execute(
            NEXT_ROWS, {"stream": UUID(str(stream)).hex, "cursor": cursor, "bytes": limits.BATCH_BYTES}
        )
        rows = query.fetchall()
    if not rows or (end := rows[-1][0] + rows[-1][1]) <= cursor:
        return None
    lines = b"\n".join([zlib.decompress(data) if compressed else data for _, _, compressed, data in rows])
    return Batch(rows[0][0], end - rows[0][0], lines).since(cursor)


def read_all(stream: UUID, cursor: int = 0) -> Iterator[Batch]:
    while batch := read(stream, cursor):
        yield batch
        cursor = batch.end


def fold(stream: UUID, onto: Fold | None = None) -> Fold:
    """Folds the committed frames, or only those that `onto` has not seen."""
    folded = onto or Fold()
    for batch in read_all(stream, folded.cursor):
        folded.extend(batch.frames())
    return folded


def append(stream: UUID, batches: tuple[Batch, ...], status: Status) -> None:
    """For the frames that commit with a change of status. The caller has locked the session."""
    FrameBatch.objects.bulk_create(FrameBatch.holding(stream, batch) for batch in batches)
    bus.publish_on_commit(Committed(stream, batches[-1].end, status, batches))


def length(stream: UUID) -> int:
    return states([stream])[stream].length


def size(stream: UUID) -> int:
    return FrameBatch.objects.filter(session_id=stream).aggregate(size=Sum("size"))["size"] or 0
