"""The group commit: one statement that appends to many logs, each behind its own fence.

It is written in SQL, since it runs some forty times a second and the ORM would cost more than the database.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

import msgspec
from django.db import connection

from streams.batch import Batch
from streams.models import StreamSession

INSERT = "INSERT INTO streams_framebatch (session_id, first_seq, count, size, compressed, data)"
# Foreign keys are deferred, so without the join a row for a deleted session would fail everyone's commit.
# A conflict is with the same rows, from a commit whose outcome we never learned: an epoch has one writer.
STATEMENTS = {
    "sqlite": f"""{INSERT}
        SELECT message_id, json_extract(value, '$[2]'), json_extract(value, '$[3]'),
            json_extract(value, '$[4]'), false, CAST(json_extract(value, '$[5]') AS BLOB)
        FROM json_each(%s) CROSS JOIN streams_streamsession
        WHERE message_id = json_extract(value, '$[0]') AND epoch = json_extract(value, '$[1]')
        ON CONFLICT DO NOTHING""",
    "postgresql": f"""{INSERT}
        SELECT message_id, (row->>2)::int, (row->>3)::int, (row->>4)::int, false, convert_to(row->>5, 'UTF8')
        FROM jsonb_array_elements(%s::jsonb) AS row, LATERAL (
            SELECT message_id FROM streams_streamsession
            WHERE message_id = (row->>0)::uuid AND epoch = (row->>1)::int
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS held
        ON CONFLICT DO NOTHING""",
}


class Outcome(Enum):
    COMMITTED = auto()
    FENCED = auto()  # deleted, ended or taken over
    BUSY = auto()  # someone else has the session locked; the other streams don't wait for them


@dataclass(frozen=True, slots=True)
class Append:
    """Only one batch: each row tries the lock anew, so of two the first might be skipped, and leave a gap."""

    stream: UUID
    epoch: int
    batch: Batch

    def as_row(self) -> tuple[str, int, int, int, int, str]:
        batch = self.batch
        return self.stream.hex, self.epoch, batch.seq, batch.count, len(batch.lines), batch.lines.decode()


def commit(appends: Sequence[Append]) -> list[Outcome]:
    """Safe to repeat."""
    rows = [each.as_row() for each in appends]
    with connection.cursor() as cursor:
        cursor.execute(STATEMENTS[connection.vendor], [msgspec.json.encode(rows).decode()])
        if cursor.rowcount == len(rows):
            return [Outcome.COMMITTED] * len(appends)
    return _outcomes(appends)


def _outcomes(appends: Sequence[Append]) -> list[Outcome]:
    sessions = StreamSession.objects.filter(pk__in=[each.stream for each in appends]).with_length()
    rows = sessions.values_list("pk", "epoch", "length")  # type: ignore[misc]
    lengths = {(stream, epoch): length for stream, epoch, length in rows}
    return [_outcome(each, lengths.get((each.stream, each.epoch))) for each in appends]


def _outcome(append: Append, length: int | None) -> Outcome:
    if length is None:
        return Outcome.FENCED
    return Outcome.COMMITTED if length >= append.batch.end else Outcome.BUSY
