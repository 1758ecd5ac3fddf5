import contextlib
from collections.abc import Iterator
from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from filelock import FileLock

from accounts import secret_key
from accounts.schema import is_migrated

MIGRATION_LOCK = 0x5712EA46


class Command(migrate.Command):
    """Django's own, under a lock, so that processes that start together migrate once."""

    help = "Brings the database up to date."

    def execute(self, *args: Any, **options: Any) -> None:
        with _lock():
            super().execute(*args, **options)
            if is_migrated():
                secret_key.verify()


@contextlib.contextmanager
def _lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        cursor.execute("SET idle_in_transaction_session_timeout = 0")
        try:
            yield
        finally:
            cursor.execute("RESET idle_in_transaction_session_timeout")
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
