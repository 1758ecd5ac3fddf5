"""What the two databases' indexes have in common.

Every term is stored behind a scope, the start of its author's id. A lookup asks only in the scopes of
those who wrote in the searcher's conversations, so it never reads what the rest of the site wrote.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models.expressions import RawSQL

SCOPE_CHARACTERS = 8


@dataclass(frozen=True)
class Source:
    """A table that is searched, and its columns."""

    table: str
    key: str
    author: str


MESSAGES = Source("conversations_message", "text_key", "author_id")
TITLES = Source("conversations_conversation", "title_key", "title_author_id")
FILES = Source("conversations_filetext", "text_key", "user_id")
SOURCES = (MESSAGES, TITLES, FILES)


def scope_of(author: UUID) -> str:
    return author.hex[:SCOPE_CHARACTERS]


def run(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return list(cursor.fetchall()) if cursor.description else []


class Index(ABC):
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name = f"{source.table}_search"

    @abstractmethod
    def create(self) -> None: ...

    @abstractmethod
    def drop(self) -> None: ...

    @abstractmethod
    def is_detached(self) -> bool:
        """Whether it exists, but no longer follows its table."""

    @abstractmethod
    def purge(self) -> bool:
        """Takes deleted text out of its bytes, while searching and writing go on.

        Returns False if it left that to another process, which is at it.
        """

    @abstractmethod
    def candidates(self, authors: Collection[UUID], terms: Collection[str]) -> RawSQL:
        """The ids of these authors' rows in which each term begins a word, and perhaps of others."""
