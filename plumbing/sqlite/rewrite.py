"""Rewrites the file. `secure_delete` zeroes a row, but not the copies left when pages were rebalanced.

A VACUUM keeps every writer waiting, for seconds if the file is large. `rewrite_unless_needed` does the same
in two steps that can be given up: it copies what is in use to a draft, and then the draft over the database,
in one transaction. Whoever is about to write, in any process, first deletes the draft. That tells the
rewrite to let go. Housekeeping waits for the rewrite instead.
"""

import contextlib
import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.db import OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper

from plumbing.housekeeping import is_housekeeping
from plumbing.sqlite import space

BRIEF_BYTES = 16 * 2**20  # a VACUUM of this much takes well under a second
PAGES_AT_ONCE = 1024
INSTRUCTIONS_AT_ONCE = 10_000
WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
LET_SHRINK = "PRAGMA auto_vacuum = INCREMENTAL"  # which takes effect with a rewrite


class Needed(Exception):
    """Someone else wrote to the database, or wants to."""


def is_brief() -> bool:
    return space.bytes_in_use() <= BRIEF_BYTES


def rewrite_now() -> None:
    """Every writer waits for it, however long it takes."""
    with _locked(fcntl.LOCK_EX), connection.cursor() as cursor:
        if not space.can_shrink():
            cursor.execute(LET_SHRINK)
        cursor.execute("VACUUM")


def is_under_way() -> bool:
    if connection.vendor != "sqlite":
        return False
    try:
        with _locked(fcntl.LOCK_SH | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True


def rewrite_unless_needed() -> bool:
    """Returns False, with nothing changed, if it made way for a writer."""
    draft = _draft_of(connection)
    with _locked(fcntl.LOCK_EX), connection.wrap_database_errors, _open(space.database_file()) as witness:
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
    if connection.vendor == "sqlite" and _mind_rewrites not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _mind_rewrites)


def _mind_rewrites(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
    database = context["connection"]
    if database.connection.in_transaction or not sql.startswith(WRITES):
        return execute(sql, params, many, context)
    if not is_housekeeping.get():
        _draft_of(database).unlink(missing_ok=True)
    elif _draft_of(database).exists():
        _wait_for_rewrite()
    try:
        return execute(sql, params, many, context)
    except OperationalError as error:  # a rewrite that does not make way can outlast SQLite's patience
        if getattr(error.__cause__, "sqlite_errorname", "") != "SQLITE_BUSY" or not is_under_way():
            raise
    _wait_for_rewrite()
    return execute(sql, params, many, context)


def _wait_for_rewrite() -> None:
    with _locked(fcntl.LOCK_SH):
        pass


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


@contextlib.contextmanager
def _locked(kind: int) -> Iterator[None]:
    """A rewrite holds it alone. The file is only read, since a command may have made it as root."""
    descriptor = os.open(f"{space.database_file()}.rewrite.lock", os.O_RDONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(descriptor, kind)
        yield
    finally:
        os.close(descriptor)
