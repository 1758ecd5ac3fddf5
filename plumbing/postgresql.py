"""Locks and time limits that outlast a transaction, and need no session: a pooler may not give us one."""

import contextlib
import threading
from collections.abc import Iterator

from django.db import Error, connection
from django.db.backends.base.base import BaseDatabaseWrapper

# `waitstart` is null unless the lock is being waited for.
CANCEL_IF_WAITING = """
    SELECT pg_cancel_backend(pid) FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE datname = current_database() AND usename = session_user AND query = %s
    AND waitstart < clock_timestamp() - make_interval(secs => %s)
"""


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
    done = threading.Event()

    def cancel_if_waiting() -> None:
        while not done.wait(seconds / 10):
            with contextlib.suppress(Error), separate_transaction() as other, other.cursor() as cursor:
                cursor.execute(CANCEL_IF_WAITING, [statement, seconds])

    watcher = threading.Thread(target=cancel_if_waiting, name="lock-timeout", daemon=True)
    watcher.start()
    try:
        with connection.cursor() as cursor:
            cursor.execute(statement)
    finally:
        done.set()
        watcher.join()
