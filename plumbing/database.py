"""How the event loop reaches the database, and what its failures mean."""

import asyncio
import contextlib
import itertools
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import structlog
from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.models import QuerySet

from plumbing.errors import DatabaseDown, DiskFull, Unavailable

logger = structlog.get_logger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

# InternalError is how PostgreSQL reports that it ended a frozen process's transaction.
OUTAGES = (OperationalError, InterfaceError, InternalError)
RETRY_SECONDS = 0.25
SECONDS_BETWEEN_WARNINGS = 10
# Work stops while this much is still free, so that there is room to store each stream's ending.
DISK_RESERVE_BYTES = 32 * 2**20
# SQLite has one writer and no queue for it. Those who wait try again at least every 25 ms, at first.
TURN_SECONDS = 0.026
LONGEST_TURN_SECONDS = 1
ROWS_AT_ONCE = 200


def explain(outage: BaseException) -> Unavailable:
    cause = outage.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
    return DiskFull() if code in ("SQLITE_FULL", "53100") else DatabaseDown()


def disk_is_full() -> bool:
    """Only SQLite's disk can be seen from here. PostgreSQL tells us when a write fails."""
    if connection.vendor != "sqlite":
        return False
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free < DISK_RESERVE_BYTES


def reconnect() -> None:
    """Drops this thread's connection, so that its next query opens another."""
    with contextlib.suppress(*OUTAGES):
        connection.close()


def release_connection() -> None:
    """Before slow work, which must not hold one of the pool's connections."""
    if not connection.in_atomic_block:
        connection.close()


def allow_idling(seconds: int) -> None:
    """Adds to how long this transaction may go without a query before PostgreSQL takes it for frozen."""
    if seconds and connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, (setting::int + %s)::text, true) FROM pg_settings "
                "WHERE name = 'idle_in_transaction_session_timeout' AND setting <> '0'",
                [seconds * 1000],
            )


def give_way(seconds: float = TURN_SECONDS) -> None:
    """Between the transactions of bulk work, or other writers might never get their turn."""
    if connection.vendor == "sqlite":
        time.sleep(seconds)


def taking_turns(items: Iterable[T]) -> Iterator[T]:
    """For a loop with a transaction in each round. It pauses for twice as long as it worked.

    A writer that has waited for a while looks only every 100 ms, and must then find the database free.
    """
    began = time.monotonic()
    for item in items:
        yield item
        if (worked := time.monotonic() - began) >= TURN_SECONDS:
            give_way(min(2 * worked, LONGEST_TURN_SECONDS))
            began = time.monotonic()


def repeat_in_turns(step: Callable[[], bool]) -> None:
    """Until it returns False."""
    for _ in taking_turns(itertools.count()):
        if not step():
            return


def delete_in_turns(rows: QuerySet[Any], at_once: int = ROWS_AT_ONCE) -> None:
    def delete_some() -> bool:
        keys = list(rows.values_list("pk", flat=True)[:at_once])
        rows.filter(pk__in=keys).delete()
        return bool(keys)

    repeat_in_turns(delete_some)


class Threads:
    """Runs ORM calls off the loop. Django's own async ORM puts them all on one shared thread."""

    def __init__(self, name: str, count: int, *, keep_connection: bool = False) -> None:
        self._executor = ThreadPoolExecutor(count, name)
        self._name = name
        self._keep_connection = keep_connection
        self._next_warning = 0.0

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises `Unavailable` for an outage."""
        return await asyncio.wrap_future(self._executor.submit(self._call, function, *args, **kwargs))

    async def run_with_retry(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Waits out an outage. The function must be safe to repeat."""
        while True:
            with contextlib.suppress(DatabaseDown):
                return await self.run(function, *args, **kwargs)
            await asyncio.sleep(RETRY_SECONDS)

    def _call(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return function(*args, **kwargs)
        except OUTAGES as outage:
            reconnect()
            self._warn(outage)
            raise explain(outage) from outage
        finally:
            if not self._keep_connection and getattr(connection, "pool", None):
                connection.close()

    def _warn(self, outage: Exception) -> None:
        """Callers wait an outage out in silence, and there may be thousands of them."""
        if (now := time.monotonic()) >= self._next_warning:
            self._next_warning = now + SECONDS_BETWEEN_WARNINGS
            cause = type(outage.__cause__ or outage).__name__
            logger.warning("database_unavailable", threads=self._name, cause=cause)


# Commits, claims and heartbeats share a thread, so they never wait for each other's locks.
commits = Threads("commits", 1, keep_connection=True)
# Readers have their own threads, so a write that waits for a lock never holds them up.
reads = Threads("reads", 3)
writes = Threads("writes", 3)
jobs = Threads("jobs", 4)
