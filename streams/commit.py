"""The group commit: one transaction that appends to many logs, each behind its own fence."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from django.db import transaction

from streams import log
from streams.batch import Batch
from streams.models import FrameBatch, StreamSession


class Outcome(Enum):
    COMMITTED = auto()
    FENCED = auto()  # deleted, ended or taken over
    BUSY = auto()  # someone else has the session locked; the other streams don't wait for them


@dataclass(frozen=True, slots=True)
class Append:
    stream: UUID
    epoch: int
    batches: Sequence[Batch]
    in_doubt: bool = False  # a commit of these batches failed, and may yet have gone through


def commit(appends: Sequence[Append]) -> list[Outcome]:
    with transaction.atomic():
        outcomes = _lock(appends)
        allowed = [
            each for each, outcome in zip(appends, outcomes, strict=True) if outcome is Outcome.COMMITTED
        ]
        FrameBatch.objects.bulk_create(_rows(allowed))
    return outcomes


def _lock(appends: Sequence[Append]) -> list[Outcome]:
    # Foreign keys are deferred, so a row for a deleted session would fail everyone's commit.
    sessions = StreamSession.objects.filter(pk__in=[each.stream for each in appends])
    locked = set(sessions.locked(skip_locked=True).values_list("pk", "epoch"))
    fences = [(each.stream, each.epoch) for each in appends]
    current = locked if locked.issuperset(fences) else set(sessions.values_list("pk", "epoch"))
    return [
        Outcome.COMMITTED if fence in locked else Outcome.BUSY if fence in current else Outcome.FENCED
        for fence in fences
    ]


def _rows(appends: Sequence[Append]) -> list[FrameBatch]:
    doubtful = [each.stream for each in appends if each.in_doubt]
    lengths = {stream: state.length for stream, state in log.states(doubtful).items()} if doubtful else {}
    return [
        FrameBatch.holding(each.stream, batch)
        for each in appends
        for batch in each.batches
        if batch.seq >= lengths.get(each.stream, 0)
    ]
