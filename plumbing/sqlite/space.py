"""Gives the disk back what deleted rows took, in steps that need no free space of their own."""

import shutil
from pathlib import Path

from django.db import connection

from plumbing.database import DISK_RESERVE_BYTES, disk_is_full, taking_turns

PAGES_AT_ONCE = 256
MOST_PAGES_HELD = 1024
INCREMENTAL = 2  # the `auto_vacuum` with which a file can shrink


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def pragma(statement: str) -> int:
    with connection.cursor() as cursor:
        rows = cursor.execute(f"PRAGMA {statement}").fetchall()
    return int(rows[0][0]) if rows else 0


def bytes_in_use() -> int:
    return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size")


def bytes_lacking_for_rewrite() -> int:
    """A rewrite makes a copy, and writes that again to the log. Live replies keep their reserve.

    On a full disk there are none, and the reserve is what lets a file that has been emptied shrink.
    """
    needed = int(2.05 * bytes_in_use()) + (2**20 if disk_is_full() else DISK_RESERVE_BYTES)
    return max(needed - shutil.disk_usage(database_file().parent).free, 0)


def can_shrink() -> bool:
    """A file from an earlier release can once it has been rewritten."""
    return pragma("auto_vacuum") == INCREMENTAL


def release_space() -> None:
    """Call it outside a transaction. PostgreSQL's own vacuum does this there."""
    if connection.vendor != "sqlite":
        return
    if can_shrink():
        for _ in taking_turns(range(0, pragma("freelist_count"), PAGES_AT_ONCE)):
            if _pages_held() > MOST_PAGES_HELD:  # the log would grow by all that is moved
                return
            with connection.wrap_database_errors:  # `execute` would stop after the first page
                connection.connection.executescript(f"PRAGMA incremental_vacuum({PAGES_AT_ONCE})")
    empty_wal()


def empty_wal() -> bool:
    """Returns whether it could. It waits only briefly for readers, since every writer waits meanwhile."""
    if not 0 <= _pages_held() <= MOST_PAGES_HELD:
        return False
    usual = pragma("busy_timeout")
    pragma("busy_timeout = 100")
    try:
        return not pragma("wal_checkpoint(TRUNCATE)")
    finally:
        pragma(f"busy_timeout = {usual:d}")


def _pages_held() -> int:
    """Copies the log into the file, which holds nobody up, and returns how many pages a reader keeps there.

    The answer is -1 while another connection does the copying.
    """
    with connection.cursor() as cursor:
        busy, written, copied = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return -1 if busy else int(written - copied)
