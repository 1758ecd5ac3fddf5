"""Clears deleted text out of the search index and SQLite's files. PostgreSQL's vacuum sees to its rows."""

import time

from django.db import OperationalError, connection

from conversations.search.upkeep import purge_indexes
from privacy.errors import PrivacyError

PATIENCE_SECONDS = 20


def scrub() -> None:
    try:
        purge_indexes(wait_for_others=True)
    except OperationalError as error:
        raise PrivacyError(f"The rows are gone, but the search index still holds words: {error}.") from None
    if connection.vendor == "sqlite":
        _rewrite_file()


def _rewrite_file() -> None:
    try:
        # `secure_delete` zeroes a row where it is, but not the copies left when pages were rebalanced.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    except OperationalError as error:
        raise PrivacyError(f"The rows are gone, but SQLite's file could not be rewritten: {error}.") from None
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not empty_wal():
        if time.monotonic() > deadline:
            raise PrivacyError(
                "The rows are gone, but SQLite's files still hold them, since something is reading."
            )
        time.sleep(0.2)


def empty_wal() -> bool:
    """Waits only briefly for readers, since every writer waits meanwhile."""
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 100")
        try:
            busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual:d}")
    return not busy
