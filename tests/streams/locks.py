"""Two transactions at once, on PostgreSQL."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction

from streams.models import StreamSession
from tests.harness.waiting import eventually


@contextlib.contextmanager
def holding(stream):
    with transaction.atomic():
        yield StreamSession.objects.select_for_update(no_key=True).get(pk=stream)


def elsewhere(function, *args, **kwargs):
    """A future of the call, on another connection."""

    def call():
        with contextlib.closing(connection):
            return function(*args, **kwargs)

    pool = ThreadPoolExecutor(1)
    future = pool.submit(call)
    pool.shutdown(wait=False)
    return future


def blocked(function, *args, **kwargs):
    """Likewise, but returns only when the call waits for a lock."""
    future = elsewhere(function, *args, **kwargs)
    eventually(lambda: future.done() or _someone_waits())
    assert not future.done(), "it did not wait"
    return future


def idle_milliseconds_allowed():
    """How long this transaction may hold its locks without a query."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT setting FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout'")
        return int(cursor.fetchone()[0])


def _someone_waits():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone()[0]
