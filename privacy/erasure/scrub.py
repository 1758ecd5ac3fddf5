"""Clears deleted text out of the bytes of the search index, SQLite's files and PostgreSQL's statistics.

Call `request_scrub` with a deletion or after it, and keep the row. A worker does the work, and sets the row's
`finished_at` once the bytes are gone. Until then, `obstacle` says what it waits for. A command calls `scrub`.
"""

import time
from datetime import timedelta

import structlog
from django.db import OperationalError, connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import User
from conversations.search.upkeep import purge_indexes
from plumbing.sqlite import rewrite, space
from privacy.erasure.statistics import keep_out_of_statistics
from privacy.errors import PrivacyError
from privacy.models import Erasure, Scrub
from streams.models import Status, StreamSession

logger = structlog.get_logger(__name__)

PATIENCE_SECONDS = 20
RETRY_AFTER = timedelta(seconds=30)
QUIET_FOR = timedelta(minutes=1)
# Together these stay under a day, within which every deletion is to reach the bytes.
ROUTINE_EVERY = timedelta(hours=12)
OVERDUE_AFTER = timedelta(hours=10)

Obstacle = Scrub.Obstacle


class Obstructed(PrivacyError):
    def __init__(self, obstacle: Scrub.Obstacle, reason: str) -> None:
        super().__init__(f"The rows are gone, but {reason}.")
        self.obstacle = obstacle


def request_scrub() -> Scrub:
    """Covers whatever is deleted up to the end of this transaction. It returns at once."""
    return Scrub.objects.create()


def scrub() -> None:
    """Finishes every scrub in this process, and takes this moment for quiet. Raises `PrivacyError`."""
    request_scrub()
    unfinished().update(retry_at=Now() + RETRY_AFTER)  # so that no worker does the same
    _work(now=True)


def unfinished() -> QuerySet[Scrub]:
    return Scrub.objects.filter(finished_at=None)


def due() -> QuerySet[Scrub]:
    return unfinished().filter(Q(retry_at=None) | Q(retry_at__lt=Now()))


def scrub_if_due() -> None:
    """A worker's job."""
    if not due().update(retry_at=Now() + RETRY_AFTER):
        return
    try:
        _work(now=False)
    except Obstructed as error:
        if error.obstacle != Obstacle.IN_USE:
            logger.warning("scrub_postponed", reason=str(error))


def request_routine_scrub() -> None:
    """A worker's job. It takes note of no deletion, so it can miss none."""
    since = timezone.now() - ROUTINE_EVERY
    if (
        not Scrub.objects.filter(requested_at__gt=since)
        and User.objects.filter(date_joined__lt=since).exists()
    ):
        request_scrub()


def _work(*, now: bool) -> None:
    """A scrub that is asked for meanwhile is left to the next run."""
    scrubs = unfinished().filter(pk__in=list(unfinished().values_list("pk", flat=True)))
    try:
        if scrubs.filter(index_purged_at=None).exists():
            _purge_indexes()
            scrubs.filter(index_purged_at=None).update(index_purged_at=timezone.now())
        if not scrubs.exists():  # another process was quicker
            return
        if connection.vendor == "sqlite":
            _clear_files(scrubs, now=now)
        else:
            _clear_statistics()
    except Obstructed as error:
        scrubs.update(obstacle=error.obstacle)
        raise
    with transaction.atomic():
        Erasure.objects.filter(scrub__in=scrubs, finished_at=None).update(finished_at=timezone.now())
        scrubs.update(finished_at=timezone.now(), obstacle="")


def _purge_indexes() -> None:
    try:
        purge_indexes(wait_for_others=True)
    except OperationalError as error:
        raise Obstructed(Obstacle.DATABASE, f"the search index still holds words: {error}") from None


def _clear_statistics() -> None:
    try:
        keep_out_of_statistics()
    except OperationalError as error:
        raise Obstructed(Obstacle.DATABASE, f"PostgreSQL's statistics may hold words: {error}") from None


def _clear_files(scrubs: QuerySet[Scrub], *, now: bool) -> None:
    try:
        space.release_space()
        if now or rewrite.is_brief():
            _rewrite(makes_way=False)
        else:
            is_overdue = scrubs.filter(requested_at__lt=timezone.now() - OVERDUE_AFTER).exists()
            _require_quiet(timedelta() if is_overdue else QUIET_FOR)
            _rewrite(makes_way=True)
    except (OperationalError, OSError) as error:
        raise Obstructed(Obstacle.DATABASE, f"SQLite's file could not be rewritten: {error}") from None


def _require_quiet(period: timedelta) -> None:
    sessions = StreamSession.objects
    recent = sessions.filter(log__in=StreamSession.Log.values, ended_at__gt=timezone.now() - period)
    if sessions.unfinished().exclude(status=Status.WAITING).exists() or recent.exists():
        raise _in_use()


def _in_use() -> Obstructed:
    return Obstructed(Obstacle.IN_USE, "rewriting SQLite's file has to wait for a quiet moment")


def _rewrite(*, makes_way: bool) -> None:
    _empty_wal()  # or each try would add a whole copy of the database to it
    if lacking := space.bytes_lacking_for_rewrite():
        more = f"{lacking // 2**20 + 1:,} MiB more"
        raise Obstructed(Obstacle.SPACE, f"rewriting SQLite's file needs {more} free space on its disk")
    try:
        if not makes_way:
            rewrite.rewrite_now()
        elif not rewrite.rewrite_unless_needed():
            raise _in_use()
    finally:
        _empty_wal()


def _empty_wal() -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not space.empty_wal():
        if time.monotonic() > deadline:
            raise Obstructed(Obstacle.DATABASE, "SQLite's files still hold them, since something is reading")
        time.sleep(0.2)
