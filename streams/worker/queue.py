"""Which sessions a worker may claim, and in what order. The session rows are the only queue."""

from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, Subquery, Window
from django.db.models.functions import Coalesce, RowNumber

from plumbing import precompiled
from streams.models import SessionQuerySet, Status, StreamSession


def has_work() -> bool:
    """The cheap question that an idle worker asks."""
    return precompiled.exists(_wanting_a_worker)


def claimable() -> SessionQuerySet:
    """In each lane, the session that has started, or else the oldest."""
    started = Q(started_at__isnull=False)
    same_age = Q(created_at=OuterRef("created_at"), pk__lt=OuterRef("pk"))
    earlier = Q(created_at__lt=OuterRef("created_at")) | same_age
    ahead = StreamSession.objects.unfinished().filter(started | earlier, lane=OuterRef("lane"))
    return _wanting_a_worker().filter(started | ~Exists(ahead))


def fairest(ready: SessionQuerySet, count: int) -> list[UUID]:
    """Takeovers come first, then children, then the users who would have the fewest streams running."""
    running = StreamSession.objects.unfinished().filter(user=OuterRef("user"), status=Status.STREAMING)
    already = Coalesce(Subquery(running.values("user").annotate(n=Count("pk")).values("n")), 0)
    turn = Window(RowNumber(), partition_by="user", order_by="created_at") + already
    takeovers, children = F("started_at").asc(nulls_last=True), F("parent").asc(nulls_last=True)
    return ready.annotate(turn=turn).order_by(takeovers, children, "turn", "created_at")[:count].ids()


def family(stream: UUID) -> list[UUID]:
    """The stream and its unfinished descendants."""
    found, generation = [], [stream]
    while generation:
        found += generation
        generation = StreamSession.objects.unfinished().filter(parent__in=generation).ids()
    return found


def _wanting_a_worker() -> SessionQuerySet:
    return StreamSession.objects.unfinished().unheld().exclude(status=Status.WAITING)
