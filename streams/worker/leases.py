"""Claims, heartbeats and handovers. All of them go by the database's clock."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Case, Expression, F, Q, When
from django.db.models.functions import Coalesce, Now

from streams import limits, log
from streams.bus import bus
from streams.bus.notices import WorkChanged
from streams.conf import options
from streams.models import SessionQuerySet, Status, StreamSession
from streams.worker import queue

CLAIMS_AT_ONCE = 100

Held = Mapping[UUID, int]  # each stream's epoch


@dataclass(frozen=True, slots=True)
class Claim:
    stream: UUID
    epoch: int
    length: int
    size: int
    lost_leases: int
    seconds_run: float
    stop_requested: bool
    seconds_queued: float | None = None  # for its first claim
    lease_ran_out: bool = False

    @property
    def is_last_attempt(self) -> bool:
        return self.lost_leases == limits.ATTEMPTS - 1


def claim_sessions(
    count: int,
    *,
    skip: Collection[UUID] = (),
    last_attempt: bool = True,
    blame: bool = True,
    only: UUID | None = None,
) -> list[Claim]:
    """Takes up to `count` sessions, and among them at most one, if allowed, on its `last_attempt`.

    Without `blame`, an expired lease does not count against its session. With `only`, it takes nothing
    but that stream and its descendants.
    """
    lost = F("lost_leases") + Case(When(lease_expires_at__lte=Now(), then=int(blame)), default=0)
    ready = queue.claimable().exclude(pk__in=skip).annotate(lost=lost)
    if only:
        ready = ready.filter(pk__in=queue.family(only))
    risky = Q(lost=limits.ATTEMPTS - 1, stop_requested=False)
    chosen = ready.filter(risky).order_by("created_at")[:1].ids() if last_attempt else []
    chosen += queue.fairest(ready.exclude(risky), min(count, CLAIMS_AT_ONCE) - len(chosen))
    return _take(chosen, lost) if chosen else []


@transaction.atomic
def _take(chosen: list[UUID], lost_leases: Expression) -> list[Claim]:
    """Those of them that no other worker has taken meanwhile."""
    still_free = queue.claimable().filter(pk__in=chosen).locked(skip_locked=True)
    old_leases = dict(still_free.values_list("pk", "lease_expires_at"))
    sessions = StreamSession.objects.filter(pk__in=old_leases)
    sessions.move_to(
        Status.STREAMING,
        epoch=F("epoch") + 1,
        lost_leases=lost_leases,
        lease_expires_at=_lease_end(),
        started_at=Coalesce("started_at", Now()),
    )
    return [_as_claim(each, lease_ran_out=bool(old_leases[each.pk])) for each in sessions.with_length()]


def _as_claim(session: StreamSession, *, lease_ran_out: bool) -> Claim:
    length: int = session.length  # type: ignore[attr-defined]
    waited = (session.started_at or session.created_at) - session.created_at
    return Claim(
        stream=session.pk,
        epoch=session.epoch,
        length=length,
        size=log.size(session.pk) if length else 0,
        lost_leases=session.lost_leases,
        seconds_run=session.seconds_run,
        stop_requested=session.stop_requested,
        seconds_queued=waited.total_seconds() if session.epoch == 1 else None,
        lease_ran_out=lease_ran_out,
    )


def unfinished_among(streams: Collection[UUID]) -> set[UUID]:
    return set(StreamSession.objects.unfinished().filter(pk__in=streams).ids())


def inspect(held: Held) -> dict[UUID, bool]:
    """For each stream that is still ours, whether someone has asked to stop it."""
    rows = StreamSession.objects.filter(pk__in=held).values_list("pk", "epoch", "stop_requested")
    return {stream: stop for stream, epoch, stop in rows if held[stream] == epoch}


@transaction.atomic
def renew(held: Held, seconds_run: float) -> None:
    _still_held(held).update(lease_expires_at=_lease_end(), seconds_run=F("seconds_run") + seconds_run)


@transaction.atomic
def give_back(held: Held) -> None:
    """A session without a lease is free to claim at once, and has lost nothing."""
    _still_held(held).update(lease_expires_at=None, epoch=F("epoch") + 1)
    bus.publish_on_commit(WorkChanged())


def _still_held(held: Held) -> SessionQuerySet:
    rows = StreamSession.objects.filter(pk__in=held).locked(skip_locked=True).values_list("pk", "epoch")
    return StreamSession.objects.filter(pk__in=[stream for stream, epoch in rows if held[stream] == epoch])


def _lease_end() -> Expression:
    return Now() + timedelta(seconds=options().lease_seconds)
