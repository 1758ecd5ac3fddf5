"""Claims, heartbeats and handovers. All of them go by the database's clock."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Case, Count, Exists, Expression, F, OuterRef, Q, Subquery, When, Window
from django.db.models.functions import Coalesce, Now, RowNumber

from streams import limits, log
from streams.bus import bus
from streams.conf import options
from streams.models import SessionQuerySet, Status, StreamSession
from streams.notices import WorkChanged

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


def claim(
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
    ready = _claimable().exclude(pk__in=skip).annotate(lost=lost)
    if only:
        ready = ready.filter(pk__in=_family(only))
    risky = Q(lost=limits.ATTEMPTS - 1, stop_requested=False)
    chosen = (
        list(ready.filter(risky).order_by("created_at").values_list("pk", flat=True)[:1])
        if last_attempt
        else []
    )
    chosen += _fairest(ready.exclude(risky), min(count, CLAIMS_AT_ONCE) - len(chosen))
    if not chosen:
        return []
    with transaction.atomic():
        won = dict(
            _claimable().filter(pk__in=chosen).locked(skip_locked=True).values_list("pk", "lease_expires_at")
        )
        sessions = StreamSession.objects.filter(pk__in=won)
        sessions.update(
            status=Status.STREAMING,
            epoch=F("epoch") + 1,
            lost_leases=lost,
            lease_expires_at=_lease_end(),
            started_at=Coalesce("started_at", Now()),
        )
        return [_as_claim(session, lease_ran_out=bool(won[session.pk])) for session in sessions.with_length()]


def _family(stream: UUID) -> list[UUID]:
    family, generation = [], [stream]
    while generation:
        family += generation
        children = StreamSession.objects.unfinished().filter(parent__in=generation)
        generation = list(children.values_list("pk", flat=True))
    return family


def _unheld() -> SessionQuerySet:
    free = Q(lease_expires_at=None) | Q(lease_expires_at__lte=Now())
    return StreamSession.objects.unfinished().filter(free).exclude(status=Status.WAITING)


def _claimable() -> SessionQuerySet:
    unfinished = StreamSession.objects.unfinished()
    earlier = Q(created_at__lt=OuterRef("created_at")) | Q(
        created_at=OuterRef("created_at"), pk__lt=OuterRef("pk")
    )
    ahead = unfinished.filter(Q(started_at__isnull=False) | earlier, lane=OuterRef("lane"))
    return _unheld().filter(Q(started_at__isnull=False) | ~Exists(ahead))


def _fairest(ready: SessionQuerySet, count: int) -> list[UUID]:
    """Takeovers come first, then children, then the users who would have the fewest streams running."""
    running = StreamSession.objects.unfinished().filter(user=OuterRef("user"), status=Status.STREAMING)
    already = Coalesce(Subquery(running.values("user").annotate(n=Count("pk")).values("n")), 0)
    turn = Window(RowNumber(), partition_by="user", order_by="created_at") + already
    takeovers, children = F("started_at").asc(nulls_last=True), F("parent").asc(nulls_last=True)
    in_order = ready.annotate(turn=turn).order_by(takeovers, children, "turn", "created_at")
    return list(in_order.values_list("pk", flat=True)[:count])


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


def has_work() -> bool:
    """The cheap question that an idle worker asks."""
    return _unheld().exists()


def unfinished_among(streams: Collection[UUID]) -> set[UUID]:
    return set(StreamSession.objects.unfinished().filter(pk__in=streams).values_list("pk", flat=True))


def inspect(held: Held) -> dict[UUID, bool]:
    """For each stream that is still ours, whether someone has asked to stop it."""
    rows = StreamSession.objects.filter(pk__in=held).values_list("pk", "epoch", "stop_requested")
    return {stream: stop for stream, epoch, stop in rows if held[stream] == epoch}


def renew(held: Held, seconds_run: float) -> None:
    with transaction.atomic():
        _still_held(held).update(lease_expires_at=_lease_end(), seconds_run=F("seconds_run") + seconds_run)


def give_back(held: Held) -> None:
    """A session without a lease is free to claim at once, and has lost nothing."""
    with transaction.atomic():
        _still_held(held).update(lease_expires_at=None, epoch=F("epoch") + 1)
        bus.publish_on_commit(WorkChanged())


def _still_held(held: Held) -> SessionQuerySet:
    rows = StreamSession.objects.filter(pk__in=held).locked(skip_locked=True).values_list("pk", "epoch")
    return StreamSession.objects.filter(pk__in=[stream for stream, epoch in rows if held[stream] == epoch])


def _lease_end() -> Expression:
    return Now() + timedelta(seconds=options().lease_seconds)
