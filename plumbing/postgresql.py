"""Locks and time limits that outlast a transaction, and need no session: a pooler may not give us one."""

import contextlib
import threading
from collections.abc import Iterator

from django.db import Error, connection
from django.db.backends.base.base import BaseDatabaseWrapper

CANCEL_IF = """
    SELECT pg_cancel_backend(pid)
    FROM pg_stat_activity AS ours, (SELECT clock_timestamp() - make_interval(secs => %s)) AS times (cutoff)
    WHERE datname = current_database() AND usename = session_user AND query = %s AND ({condition})
"""
# `waitstart` is null unless the lock is being waited for.
WAITS_FOR_LOCK = "EXISTS (SELECT FROM pg_locks WHERE pid = ours.pid AND waitstart < cutoff)"
REWRITES = "SELECT FROM pg_stat_progress_cluster WHERE datname = current_database()"


@contextlib.contextmanager
def separate_transaction() -> Iterator[BaseDatabaseWrapper]:
    """On a connection of its own. It may idle for as long as the block takes, and is then rolled back."""
    other = connection.copy()
    other.settings_dict["OPTIONS"].pop(
        "pool", None
    )  # or threads that each hold one might wait for each other
    other.inc_thread_sharing()  # any thread may collect an iterator that was left half read
    with contextlib.closing(other):
        other.set_autocommit(False)
        with other.cursor() as cursor:
            # At a stricter level it would keep a snapshot, which a rebuild of an index waits for.
            cursor.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        try:
            yield other
        finally:
            with contextlib.suppress(Error):
                other.rollback()


@contextlib.contextmanager
def try_advisory_lock(key: int) -> Iterator[bool]:
    """Gives whether it got the lock, which then lasts until the block ends or the process dies."""
    with separate_transaction() as other, other.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [key])
        yield cursor.fetchone() == (True,)


def run_with_lock_timeout(statement: str, seconds: float) -> None:
    """Stands in for `lock_timeout` where a statement cannot be in a transaction, and so has no SET LOCAL."""
    run_unless(statement, WAITS_FOR_LOCK, seconds)


def run_unless(statement: str, condition: str, seconds: float) -> None:
    """Cancels it once the condition holds. There, `ours` is its session, and `cutoff` is `seconds` ago."""
    done = threading.Event()

    def watch(other: BaseDatabaseWrapper) -> None:
        while not done.wait(seconds / 5):
            with contextlib.suppress(Error), other.cursor() as cursor:
                cursor.execute("SELECT pg_stat_clear_snapshot()")
                cursor.execute(CANCEL_IF.format(condition=condition), [seconds, statement])

    # The watcher connects first, since those who wait for the statement may fill a pooler's pool.
    with separate_transaction() as other, connection.cursor() as cursor:
        watcher = threading.Thread(target=watch, args=[other], name="lock-timeout", daemon=True)
        watcher.start()
        try:
            cursor.execute(statement)
        finally:
            done.set()
            watcher.join()


def is_rewriting() -> bool:
    """Whether a `VACUUM FULL` is under way. It needs no connection from the pool."""
    with contextlib.suppress(Error), separate_transaction() as other, other.cursor() as cursor:
        return cursor.execute(REWRITES).fetchone() is not None
    return False
