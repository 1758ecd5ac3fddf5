"""Django's PostgreSQL backend, made to work the same with a pooler such as PgBouncer in between.

A pooler refuses start-up options, and may give each transaction a different session of the server's.
So behind one, nothing is kept in the session: the settings travel in the same message as each transaction's
first statement.
"""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakSet

import psycopg
from django.db.backends.postgresql import base
from django.db.backends.utils import CursorWrapper
from psycopg.pq import TransactionStatus
from psycopg_pool import PoolTimeout

from plumbing import housekeeping
from plumbing.postgresql import is_rewriting, separate_transaction

NEEDS_NO_TRANSACTION = re.compile(
    r"\s*(VACUUM|REINDEX|(CREATE|DROP) (UNIQUE )?(DATABASE|INDEX CONCURRENTLY))", re.I
)
# pg_dump empties its session's search path, and a pooler may then hand that session to us.
SHARED_SESSION_SETTINGS = {"search_path": "DEFAULT"}

_behind_pooler: WeakSet[psycopg.Connection[Any]] = WeakSet()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._overrides: dict[str, str] = {}
        self.execute_wrappers += [_mark_housekeeping, self._execute_with_settings]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """One dead connection means a restart, so the whole pool is swept at once.

        The pool's own health check backs off between dead connections, and takes seconds to pass them.
        """
        connection = self._wait_for_connection(conn_params)
        if not self.pool:
            return connection
        try:
            self.pool.check_connection(connection)
        except psycopg.Error:
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection

    def _wait_for_connection(self, conn_params: dict[str, Any]) -> Any:
        """While a table is rewritten, all the connections may be waiting for it. That is no outage."""
        is_excused = False
        while True:
            try:
                return super().get_new_connection(conn_params)
            except PoolTimeout:
                was_excused, is_excused = is_excused, is_rewriting()
                if not (is_excused or was_excused):  # after a rewrite, those who waited go first
                    raise

    def _configure_connection(self, connection: psycopg.Connection[Any]) -> bool:
        super()._configure_connection(connection)  # type: ignore[misc]
        # A pooler makes up the process id that it greets a client with.
        if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
            connection.execute(_set("SESSION", self.settings_dict["SERVER_SETTINGS"]))
        else:
            _behind_pooler.add(connection)
        return True

    @contextlib.contextmanager
    def overriding(self, **settings: str) -> Iterator[None]:
        """Changes the server's settings for the transactions that begin in the block."""
        before, self._overrides = self._overrides, self._overrides | settings
        try:
            yield
        finally:
            self._overrides = before

    def _execute_with_settings(
        self, execute: Callable[..., Any], sql: Any, params: Any, many: bool, context: dict[str, Any]
    ) -> Any:
        settings = self._overrides
        if self.connection in _behind_pooler:
            settings = SHARED_SESSION_SETTINGS | self.settings_dict["SERVER_SETTINGS"] | settings
        if not settings or self.connection.info.transaction_status != TransactionStatus.IDLE:
            return execute(sql, params, many, context)
        cursor = context["cursor"].cursor
        takes_several = isinstance(cursor, base.Cursor) and isinstance(sql, str) and not many
        if takes_several and not NEEDS_NO_TRANSACTION.match(sql):
            result = execute(_set("LOCAL", settings) + sql, params, many, context)
            for _ in settings:
                cursor.nextset()
            return result
        if not self.connection.autocommit:
            with self.wrap_database_errors:
                self.connection.execute(_set("LOCAL", settings))
        return execute(sql, params, many, context)

    def chunked_cursor(self) -> CursorWrapper:
        """For `.iterator()`. Outside a transaction, Django would keep the cursor in the session."""
        if not self.get_autocommit() or self.connection not in _behind_pooler:
            return super().chunked_cursor()
        with contextlib.ExitStack() as stack:
            other = stack.enter_context(separate_transaction())
            cursor = stack.enter_context(other.chunked_cursor())
            return _OwningCursor(cursor, self, stack.pop_all())


class _OwningCursor(CursorWrapper):
    """Ends its transaction when it is closed."""

    def __init__(self, cursor: CursorWrapper, db: DatabaseWrapper, owned: contextlib.ExitStack) -> None:
        super().__init__(cursor, db)
        self.close = owned.close


def _mark_housekeeping(execute: Callable[..., Any], sql: Any, *rest: Any) -> Any:
    if housekeeping.is_housekeeping.get() and isinstance(sql, str) and not NEEDS_NO_TRANSACTION.match(sql):
        sql = f"{housekeeping.COMMENT} {sql}"
    return execute(sql, *rest)


def _set(scope: str, settings: dict[str, str]) -> str:
    return "".join(f"SET {scope} {name} TO {value}; " for name, value in settings.items())
