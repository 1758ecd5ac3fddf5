"""What a project does to streams from its own transactions: open, stop and fence them."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID

import structlog
from django.db import connection, transaction
from django.db.models import Count, Q

from plumbing import database, precompiled
from plumbing.errors import DiskFull, DomainError, TooMany, Unavailable
from streams import log
from streams.batch import encode, pack
from streams.bus import bus
from streams.bus.notices import WorkChanged
from streams.conf import hook, options
from streams.fold import Frame
from streams.log.ending import Ending, end
from streams.models import FrameBatch, SessionQuerySet, Status, StreamSession

logger = structlog.get_logger(__name__)

QUEUE_LOCK = 0x5712EA45

# A viewer may have read further than a copy of the database goes. At this length
# every cursor is told that the frames are gone, and none that it has reached the end.
BEYOND_ANY_CURSOR = 2**31 - 1


def open_session(message: UUID, user: Any, lane: str) -> StreamSession:
    """Queues a stream, or raises `TooMany` or `Unavailable`. Call it last in the transaction."""
    _admit(user, lane)
    bus.publish_on_commit(WorkChanged())
    transaction.on_commit(partial(logger.info, "stream_queued", stream=str(message)))
    return StreamSession.objects.create(message_id=message, user_id=user, lane=lane)


def begin_with(stream: UUID, frames: Iterable[Frame]) -> None:
    """Gives a stream its first frames, in the transaction that opens it. Its producer goes on from them."""
    log.append(stream, tuple(pack(0, map(encode, frames))), Status.QUEUED)


def open_child(message: UUID, user: Any, *, parent: UUID) -> None:
    """Queues a stream that ends with its parent. That one was admitted, and bounds how many it opens."""
    bus.publish_on_commit(WorkChanged())
    StreamSession.objects.create(message_id=message, user_id=user, parent_id=parent, lane=str(message))


def _admit(user: Any, lane: str) -> None:
    if database.disk_is_full():
        raise DiskFull
    _lock_queue()
    counts = (
        StreamSession.objects.unfinished()
        .filter(parent=None)
        .aggregate(
            of_user=Count("pk", filter=Q(user=user)),
            in_lane=Count("pk", filter=Q(lane=lane)),
            queued=Count("pk", filter=Q(status=Status.QUEUED)),
        )
    )
    if counts["of_user"] >= (limit := options().max_per_user):
        raise TooMany(f"You have {limit} unfinished replies already. Wait for one, or stop it.")
    if counts["in_lane"] >= (limit := options().max_per_lane):
        raise TooMany(f"There are {limit} unfinished replies here already. Wait for one, or stop it.")
    if counts["queued"] >= options().max_queued:
        raise Unavailable("server_full", "The server has too many replies waiting. Try again in a moment.")


def _lock_queue() -> None:
    """Makes the counts exact. SQLite needs nothing, since it has one writer at a time."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [QUEUE_LOCK])


@transaction.atomic
def stop(stream: UUID) -> None:
    """Asks the stream's worker to stop it, so that what is in flight is kept. Ends it if it has none."""
    hook("lock_owner")(stream)
    session = StreamSession.objects.filter(pk=stream).unfinished()
    if not session.update(stop_requested=True):
        return
    if session.unheld().exists():
        end(stream, Ending.canceled())
    else:
        bus.publish_on_commit(WorkChanged())


def stop_abandoned() -> None:
    """Carries out the stops whose worker died first. Every process runs it, so it needs no free slot."""
    if precompiled.exists(_abandoned_stops):
        for stream in _abandoned_stops().ids():
            stop(stream)


def _abandoned_stops() -> SessionQuerySet:
    return StreamSession.objects.unfinished().unheld().filter(stop_requested=True)


def fence(sessions: SessionQuerySet) -> None:
    """Ends these streams now, whoever holds them."""
    for stream in sessions.unfinished().order_by("pk").ids():
        end(stream, Ending.canceled())


def fail_copied(sessions: SessionQuerySet, error: DomainError) -> int:
    """Ends the unfinished ones with their text, in a database that was copied while they ran. Counts them."""
    unfinished = sessions.unfinished().order_by("pk").ids()
    for stream in unfinished:
        with transaction.atomic():
            end(stream, Ending.failed(error))
            FrameBatch.objects.filter(session_id=stream).delete()
            StreamSession.objects.filter(pk=stream).update(
                log=StreamSession.Log.PRUNED, final_length=BEYOND_ANY_CURSOR
            )
    return len(unfinished)


def before_deleting(sessions: SessionQuerySet) -> None:
    """Call this in the transaction that deletes them, so that no worker adds or merges rows meanwhile."""
    generation = sessions.locked().ids()
    fence(sessions)
    while generation:
        sessions = StreamSession.objects.filter(parent__in=sessions.values("pk"))
        generation = sessions.locked().ids()
