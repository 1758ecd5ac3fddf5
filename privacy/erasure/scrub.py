"""Clears deleted rows out of SQLite's files. On PostgreSQL, its vacuum and a worker's job see to them."""

import time

from django.db import OperationalError, connection

from conversations.search.upkeep import purge_indexes
from privacy.errors import PrivacyError

PATIENCE_SECONDS = 20


def scrub() -> None:
    if connection.vendor != "sqlite":
        return
    try:
        purge_indexes()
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
