"""Clears deleted text out of the bytes of the search index, the database's files and its statistics.

Call `request_scrub` with a deletion or after it, and keep the row. A worker does the work, and sets the row's
`finished_at` once the bytes are gone. Until then, `obstacle` says what it waits for. A command calls `scrub`.

Both databases have to rewrite their files, which locks others out. A small one does so at once. A large one
waits for a quiet moment, and asks for less quiet the longer it has waited.
"""

import time
from collections.abc import Callable
from datetime import timedelta

import structlog
from django.db import OperationalError, connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from accounts.models import User
from conversations.search.upkeep import purge_indexes
from plumbing.database import explain
from plumbing.errors import DiskFull
from plumbing.postgresql import try_advisory_lock
from plumbing.sqlite import rewrite, space
from privacy.erasure import tables
from privacy.erasure.statistics import keep_out_of_statistics
from privacy.errors import PrivacyError
from privacy.models import Erasure, Scrub
from streams.models import Status, StreamSession

logger = structlog.get_logger(__name__)

PATIENCE_SECONDS = 20
RETRY_AFTER = timedelta(seconds=30)
RETRY_FULL_DISK_AFTER = timedelta(hours=1)
REST_FACTOR = 20  # times what a rewrite spent before it made way, or it would copy tables all day
REWRITE_LOCK = 0x5C2B
QUIET_FOR = timedelta(minutes=1)
ANY_GAP_AFTER = timedelta(hours=1)  # between replies, however short
INSIST_AFTER = timedelta(hours=10)  # whoever comes during the rewrite has to wait for it
ANY_MOMENT_AFTER = timedelta(hours=11)  # so do the replies that are under way
# Together these make the day within which every deletion is to reach the bytes.
ROUTINE_EVERY = timedelta(hours=12)
OVERDUE_AFTER = timedelta(hours=12)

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
    began = timezone.now()
    try:
        _work(now=False)
    except Obstructed as error:
        if error.obstacle == Obstacle.IN_USE:
            unfinished().update(retry_at=Now() + RETRY_AFTER + REST_FACTOR * (timezone.now() - began))
        else:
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
        if connection.vendor == "postgresql" and not tables.are_ours():
            raise Obstructed(Obstacle.DATABASE, "only the owner of PostgreSQL's tables can clear their files")
        if scrubs.filter(index_purged_at=None).exists():
            _purge_indexes()
            scrubs.filter(index_purged_at=None).update(index_purged_at=timezone.now())
        if not scrubs.exists():  # another process was quicker
            return
        if connection.vendor == "sqlite":
            _clear_files(scrubs, now=now)
        else:
            _clear_statistics()
            _clear_tables(scrubs, now=now)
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
            _require_quiet(waited := _waited(scrubs))
            _rewrite(makes_way=waited < INSIST_AFTER)
    except (OperationalError, OSError) as error:
        raise Obstructed(Obstacle.DATABASE, f"SQLite's file could not be rewritten: {error}") from None


def _clear_tables(scrubs: QuerySet[Scrub], *, now: bool) -> None:
    waited = _waited(scrubs)
    try:
        if not (now or tables.is_brief()):
            _require_quiet(waited)
        while not _rewrite_tables(makes_way=not now and waited < INSIST_AFTER):
            if not now:
                raise _in_use()
            time.sleep(tables.RETRY_SECONDS)
    except OperationalError as error:
        if isinstance(explain(error), DiskFull):  # which only trying shows, and each try fills it again
            scrubs.update(retry_at=Now() + RETRY_FULL_DISK_AFTER)
            raise Obstructed(Obstacle.SPACE, "rewriting PostgreSQL's tables needs more free space") from None
        raise Obstructed(Obstacle.DATABASE, f"PostgreSQL's tables could not be rewritten: {error}") from None


def _rewrite_tables(*, makes_way: bool) -> bool:
    """Returns False if another process is at it."""
    with try_advisory_lock(REWRITE_LOCK) as is_held:
        if not is_held:
            return False
        if not tables.wait_for_older_readers(PATIENCE_SECONDS):
            reason = "PostgreSQL keeps their bytes for an older transaction or a replication slot"
            raise Obstructed(Obstacle.DATABASE, reason)
        for table in tables.personal_tables():
            _rewrite_table(table, makes_way=makes_way)
    return True


def _rewrite_table(table: tables.Table, *, makes_way: bool) -> None:
    if makes_way and table.size > tables.BRIEF_BYTES:
        if not tables.rewrite(table, makes_way=True):
            raise _in_use()
    elif not _keep_trying(lambda: tables.rewrite(table, makes_way=makes_way)):
        raise Obstructed(Obstacle.DATABASE, f"{table.name} still holds them, since something is using it")


def _waited(scrubs: QuerySet[Scrub]) -> timedelta:
    now = timezone.now()
    return now - min(scrubs.values_list("requested_at", flat=True), default=now)


def _require_quiet(waited: timedelta) -> None:
    if waited >= ANY_MOMENT_AFTER:
        return
    period = QUIET_FOR if waited < ANY_GAP_AFTER else timedelta()
    sessions = StreamSession.objects
    recent = sessions.filter(log__in=StreamSession.Log.values, ended_at__gt=timezone.now() - period)
    if sessions.unfinished().exclude(status=Status.WAITING).exists() or recent.exists():
        raise _in_use()


def _in_use() -> Obstructed:
    return Obstructed(Obstacle.IN_USE, "rewriting the database has to wait for a quiet moment")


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
    if not _keep_trying(space.empty_wal):
        raise Obstructed(Obstacle.DATABASE, "SQLite's files still hold them, since something is reading")


def _keep_trying(attempt: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not attempt():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True
