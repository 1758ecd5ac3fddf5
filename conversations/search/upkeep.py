"""The indexes of whichever database is in use, and what keeps them right."""

import time
from typing import Any

from django.db import connection, transaction

from conversations.search.index import SOURCES, Index, Source
from conversations.search.postgresql import PostgresqlIndex
from conversations.search.sqlite import SqliteIndex

RETRY_SECONDS = 0.2


def index_of(source: Source) -> Index:
    return SqliteIndex(source) if connection.vendor == "sqlite" else PostgresqlIndex(source)


def purge_indexes(*, wait_for_others: bool = False) -> None:
    """A worker's job: takes deleted text out of the indexes' bytes.

    `wait_for_others` goes after any other process that is at it, which may have begun before a deletion.
    """
    for index in map(index_of, SOURCES):
        # Not by waiting for its lock: PostgreSQL's rebuild would wait for that statement in turn.
        while not index.purge() and wait_for_others:
            time.sleep(RETRY_SECONDS)


def reattach_indexes(**_: Any) -> None:
    """For after migrations: to alter a table on SQLite, Django makes a new one, without the triggers."""
    for index in map(index_of, SOURCES):
        if index.is_detached():
            with transaction.atomic():
                index.drop()
                index.create()
