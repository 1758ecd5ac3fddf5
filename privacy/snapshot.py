import contextlib
from collections.abc import Iterator

from django.db import connection, transaction

from plumbing.database import allow_idling

# A snapshot is idle while a user's files are copied. A frozen process must not keep old rows for ever.
IDLE_SECONDS = 3600


@contextlib.contextmanager
def snapshot() -> Iterator[None]:
    """A read-only view of one moment, which holds no writer up."""
    with _sqlite() if connection.vendor == "sqlite" else _postgresql():
        yield


@contextlib.contextmanager
def _sqlite() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA query_only = ON")
        # Django's `atomic` would begin as the settings say, by taking the write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
            cursor.execute("PRAGMA query_only = OFF")


@contextlib.contextmanager
def _postgresql() -> Iterator[None]:
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        allow_idling(IDLE_SECONDS)
        yield
