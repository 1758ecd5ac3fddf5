"""A personal export lists its rows in no order, so they are sorted into conversations on disk."""

import json
import sqlite3
from collections.abc import Iterator

from conversations.imports import limits
from conversations.imports.formats import steadychat
from conversations.imports.formats.fields import Record
from conversations.imports.splitting import Item
from conversations.imports.summary import Reason
from plumbing.text import clean_text

SIZES = """
    SELECT conversation, sum(length(raw)) > ? OR sum(containers) > ? OR sum(value_count) > ?, count(*)
    FROM rows GROUP BY 1 ORDER BY 1
"""


class Rows:
    def __init__(self) -> None:
        self._store = sqlite3.connect("")  # in a file without a name, so a crash leaves nothing
        self._store.execute("CREATE TABLE rows (conversation, position, containers, value_count, raw)")
        self._store.execute("CREATE INDEX in_order ON rows (conversation, position)")
        self.count = 0

    def close(self) -> None:
        self._store.close()

    def take(self, row: Record, item: Item) -> bool:
        """Whether it is such a row."""
        if not isinstance(key := steadychat.conversation_of(row), str):
            return False
        position = row.get("position")
        place = position if isinstance(position, int) and abs(position) < 2**31 else 0
        fields = (clean_text(key), place, item.containers, item.count_values(), item.raw)
        self._store.execute("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", fields)
        self.count += 1
        return True

    def conversations(self) -> Iterator[tuple[str, list[Record] | Reason, int]]:
        """Each one's id, its rows, and how many they are."""
        most = (limits.CONVERSATION_BYTES, limits.CONVERSATION_CONTAINERS, limits.CONVERSATION_VALUES)
        for key, is_large, count in self._store.execute(SIZES, most):
            yield key, Reason.LARGE if is_large else self._rows_of(key), count

    def _rows_of(self, key: str) -> list[Record]:
        rows = self._store.execute("SELECT raw FROM rows WHERE conversation = ? ORDER BY position", [key])
        return [json.loads(raw, strict=False) for (raw,) in rows]
