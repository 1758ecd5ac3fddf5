import contextlib
import time
from collections.abc import Iterator
from typing import Any

from django.core.management.commands import migrate
from django.db import connection, transaction
from filelock import FileLock

from accounts import secret_key
from accounts.schema import is_migrated
from plumbing.postgresql import try_advisory_lock
from plumbing.sqlite.rewrite import let_small_file_shrink

MIGRATION_LOCK = 0x5712EA46
RETRY_SECONDS = 0.25


class Command(migrate.Command):
    """Django's own, under a lock, so that processes that start together migrate once."""

    help = "Brings the database up to date."

    def execute(self, *args: Any, **options: Any) -> None:
        with _lock():
            let_small_file_shrink()
            with contextlib.ExitStack() as self._current_migration:
                super().execute(*args, **options)
            if is_migrated():
                secret_key.verify()

    def migration_progress_callback(self, action: str, migration: Any = None, fake: bool = False) -> None:
        """Puts a migration and the record of it into one transaction.

        Django commits one that makes an index before it records it. After a crash between the two,
        every start would fail on tables that exist already.
        """
        if action == "apply_start" and migration.atomic:
            # SQLite needs these checks off to change a table, and cannot turn them off in a transaction.
            self._current_migration.enter_context(connection.constraint_checks_disabled())
            self._current_migration.enter_context(transaction.atomic())
        elif action == "apply_success":
            self._current_migration.close()
        super().migration_progress_callback(action, migration, fake)


@contextlib.contextmanager
def _lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
        return
    # Those who wait hold nothing meanwhile, or they could take all of a pooler's connections.
    while True:
        with try_advisory_lock(MIGRATION_LOCK) as is_held:
            if is_held:
                with connection.overriding(idle_in_transaction_session_timeout="0"):  # type: ignore[attr-defined]
                    yield
                return
        time.sleep(RETRY_SECONDS)
