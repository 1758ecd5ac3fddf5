"""The indexes of whichever database is in use, and what keeps them right."""

from typing import Any

from django.db import connection, transaction

from conversations.search.index import SOURCES, Index, Source
from conversations.search.postgresql import PostgresqlIndex
from conversations.search.sqlite import SqliteIndex


def index_of(source: Source) -> Index:
    return SqliteIndex(source) if connection.vendor == "sqlite" else PostgresqlIndex(source)


def purge_indexes() -> None:
    """A worker's job: takes deleted text out of the indexes' bytes."""
    for index in map(index_of, SOURCES):
        index.purge()


def reattach_indexes(**_: Any) -> None:
    """For after migrations: to alter a table on SQLite, Django makes a new one, without the triggers."""
    for index in map(index_of, SOURCES):
        if index.is_detached():
            with transaction.atomic():
                index.drop()
                index.create()
