"""For the questions that an idle process keeps asking. Building a query costs far more than running it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from plumbing.housekeeping import housekeeping

Rows = Callable[[], QuerySet[Any]]


def exists(rows: Rows) -> bool:
    """Like `rows().exists()`, but `rows` is called only once. So it must take the time from `Now()`."""
    with housekeeping(), connection.cursor() as cursor:
        cursor.execute(*_compile(rows))
        return cursor.fetchone() is not None


@cache
def _compile(rows: Rows) -> tuple[str, tuple[Any, ...]]:
    sql, parameters = rows().query.exists().sql_with_params()
    return sql, parameters
