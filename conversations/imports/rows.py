"""A personal export lists its rows in no order, so they are sorted into conversations on disk."""

import json
import sqlite3
from collections.abc import Iterator

from conversations.imports import limits
from conversations.imports.formats import steadychat
from conversations.imports.formats.fields import Record
from conversations.imports.splitting import Item
from conversations.imports.summary import Reason
from streams.text import clean_text


class Rows:
    def __init__(self) -> None:
        self._store = sqlite3.connect("")  # in a file without a name, so a crash leaves nothing
        self._store.execute("CREATE TABLE rows (conversation, position, containers, raw)")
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
        self._store.execute(
            "INSERT INTO rows VALUES (?, ?, ?, ?)", (clean_text(key), place, item.containers, item.raw)
        )
        self.count += 1
        return True

    def conversations(self) -> Iterator[tuple[str, list[Record] | Reason, int]]:
        """Each one's id, its rows, and how many they are."""
        sizes = (
            "SELECT conversation, sum(length(raw)), sum(containers), count(*) FROM rows GROUP BY 1 ORDER BY 1"
        )
        for key, size, containers, count in self._store.execute(sizes):
            if size > limits.CONVERSATION_BYTES or containers > limits.CONVERSATION_CONTAINERS:
                yield key, Reason.LARGE, count
            else:
                rows = self._store.execute(
                    "SELECT raw FROM rows WHERE conversation = ? ORDER BY position", [key]
                )
                yield key, [json.loads(raw, strict=False) for (raw,) in rows], count
