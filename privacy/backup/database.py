"""Puts a new database in place of the one that is there, whatever state that is in, or leaves it as it is."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder

from plumbing.journal.stores import sync_folder
from plumbing.occupancy import InUse
from plumbing.postgresql import separate_transaction
from privacy.move import schema
from privacy.move.arrival import all_or_nothing

CLOSING_SECONDS = 3  # PostgreSQL lists a connection for a moment after it is closed
OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
DROPS = """
    SELECT format('DROP TABLE IF EXISTS %%I CASCADE', tablename) FROM pg_tables
    WHERE schemaname = current_schema() AND (tablename ^@ ANY (%(prefixes)s) OR tablename = ANY (%(tables)s))
    UNION ALL
    SELECT format('DROP FUNCTION IF EXISTS %%s CASCADE', oid::regprocedure) FROM pg_proc
    WHERE pronamespace = current_schema()::regnamespace AND proname ^@ ANY (%(prefixes)s)
"""


def require_no_other_clients() -> None:
    """Finds processes on other machines, and other programs."""
    if connection.vendor == "sqlite":
        with contextlib.suppress(DatabaseError):  # a damaged file has no users
            connection.introspection.table_names()
            connection.close()
            if Path(f"{connection.settings_dict['NAME']}-wal").exists():  # the last to close removes it
                raise InUse("Another program")
        return
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
    deadline = time.monotonic() + CLOSING_SECONDS
    while _other_clients():
        if time.monotonic() > deadline:
            raise InUse("Another client of PostgreSQL, or a pooler,")
        time.sleep(0.2)


def _other_clients() -> bool:
    with separate_transaction() as other, other.cursor() as cursor:
        cursor.execute(OTHER_CLIENTS)
        return bool(cursor.fetchone()[0])


@contextlib.contextmanager
def replaced() -> Iterator[contextlib.ExitStack]:
    """The block fills empty tables, in one transaction. It gets a stack for undoing what it does outside."""
    if connection.vendor == "sqlite":
        with _in_new_file(), all_or_nothing() as undo:
            schema.create()
            yield undo
    else:
        with all_or_nothing() as undo:
            _drop_ours()
            schema.create()
            yield undo


@contextlib.contextmanager
def _in_new_file() -> Iterator[None]:
    name = connection.settings_dict["NAME"]
    path = Path(name).resolve()
    draft = path.with_name(f"{path.name}.restoring")
    connection.close()
    _delete(draft, "", "-wal", "-shm")  # what a restore that was killed has left
    connection.settings_dict["NAME"] = draft
    try:
        yield
        connection.close()
        _delete(path, "-wal", "-shm")
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name
        _delete(draft, "", "-wal", "-shm")


def _delete(path: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _drop_ours() -> None:
    """Also what a newer release has added. Another program's tables in the same schema stay."""
    migrated = {app for app, _ in MigrationRecorder(connection).applied_migrations()}
    labels = migrated | {app.label for app in apps.get_app_configs()}
    ours = {
        "prefixes": [f"{label}_" for label in labels],
        "tables": ["django_migrations", *connection.introspection.django_table_names()],
    }
    with connection.cursor() as cursor:
        cursor.execute(DROPS, ours)
        for (statement,) in cursor.fetchall():
            cursor.execute(statement)
