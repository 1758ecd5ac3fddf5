"""Rewrites the file. `secure_delete` zeroes a row, but not the copies left when pages were rebalanced.

A VACUUM keeps every writer waiting, for seconds if the file is large. `rewrite_unless_needed` does the same
in two steps that can be given up: it copies what is in use to a draft, and then the draft over the database,
in one transaction. Whoever begins a transaction, in any process, first deletes the draft. That tells the
rewrite to let go.
"""

import contextlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from filelock import FileLock

from plumbing.sqlite import space

BRIEF_BYTES = 16 * 2**20  # a VACUUM of this much takes well under a second
PAGES_AT_ONCE = 1024
INSTRUCTIONS_AT_ONCE = 10_000
LET_SHRINK = "PRAGMA auto_vacuum = INCREMENTAL"  # which takes effect with a rewrite


class Needed(Exception):
    """Someone else wrote to the database, or wants to."""


def is_brief() -> bool:
    return space.bytes_in_use() <= BRIEF_BYTES


def rewrite_now() -> None:
    with _one_at_a_time(), connection.cursor() as cursor:
        if not space.can_shrink():
            cursor.execute(LET_SHRINK)
        cursor.execute("VACUUM")


def rewrite_unless_needed() -> bool:
    """Returns False, with nothing changed, if it made way for a writer."""
    draft = _draft_of(connection)
    with _one_at_a_time(), connection.wrap_database_errors, _open(space.database_file()) as witness:
        version = _version(witness)
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        try:
            _write_draft(draft)
            _copy_back(draft, is_current=lambda: _version(witness) == version)
        except Needed:
            return False
        except sqlite3.Error:
            if draft.exists():
                raise
            return False
        finally:
            draft.unlink(missing_ok=True)
    return True


def let_small_file_shrink() -> None:
    """For a new file, or one that has been emptied. A large file gets this from its next rewrite."""
    if connection.vendor != "sqlite" or connection.in_atomic_block or space.can_shrink():
        return
    if is_brief() and not space.bytes_lacking_for_rewrite():
        rewrite_now()
        space.empty_wal()


def interrupt_rewrites(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Receives `connection_created`."""
    if connection.vendor == "sqlite" and _delete_draft_first not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _delete_draft_first)


def _delete_draft_first(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    if sql == "BEGIN IMMEDIATE":
        _draft_of(context["connection"]).unlink(missing_ok=True)
    return execute(sql, params, many, context)


def _draft_of(database: Any) -> Path:
    return Path(f"{database.settings_dict['NAME']}.draft")


def _write_draft(draft: Path) -> None:
    with _open(space.database_file()) as database:
        if not space.can_shrink():
            database.execute(LET_SHRINK)
        database.execute("PRAGMA synchronous = OFF")  # no draft is used after a crash
        database.set_progress_handler(lambda: not draft.exists(), INSTRUCTIONS_AT_ONCE)
        database.execute("VACUUM INTO ?", [str(draft)])


def _copy_back(draft: Path, is_current: Callable[[], bool]) -> None:
    """The first step takes the write lock, so a draft that is current after it stays so."""

    def after_step(_status: int, remaining: int, total: int) -> None:
        if total and not remaining:  # it is committed
            return
        if not draft.exists() or not is_current():
            raise Needed
        os.fsync(log.fileno())  # or the commit would have all of it to wait for

    with (
        _open(draft, "ro") as source,
        _open(space.database_file()) as database,
        Path(f"{space.database_file()}-wal").open("rb") as log,  # SQLite keeps no lock on this one
    ):
        database.execute("PRAGMA synchronous = FULL")
        [(pages,)] = source.execute("PRAGMA page_count")
        if pages < 2:  # one step would commit unchecked
            raise Needed
        source.backup(database, pages=min(PAGES_AT_ONCE, pages // 2), progress=after_step)
        database.execute("PRAGMA wal_checkpoint(PASSIVE)")  # before it falls to someone's commit


def _version(database: sqlite3.Connection) -> int:
    """It changes when any other connection commits."""
    [(version,)] = database.execute("PRAGMA data_version")
    return int(version)


@contextlib.contextmanager
def _open(file: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Never makes the file."""
    address = f"{file.absolute().as_uri()}?mode={mode}"
    with contextlib.closing(sqlite3.connect(address, uri=True, isolation_level=None)) as database:
        yield database


def _one_at_a_time() -> FileLock:
    return FileLock(f"{space.database_file()}.rewrite.lock")
