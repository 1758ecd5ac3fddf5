"""Marks the queries that no person waits for. They wait for a rewrite of the database, and others end it."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

COMMENT = "/* housekeeping */"  # by which PostgreSQL's other sessions know such a query

is_housekeeping = ContextVar("is_housekeeping", default=False)


@contextlib.contextmanager
def housekeeping() -> Iterator[None]:
    token = is_housekeeping.set(True)
    try:
        yield
    finally:
        is_housekeeping.reset(token)
