"""An FTS5 table without content, which triggers keep in step."""

import json
from collections.abc import Collection
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models.expressions import RawSQL
from filelock import FileLock, Timeout

from conversations.search.index import SCOPE_CHARACTERS, Index, run, scope_of
from plumbing.database import give_way
from plumbing.sqlite import space

ROWS_AT_ONCE = 100
PAGES_AT_ONCE = 8
# Each merge adds two levels to the index, and older SQLites take one with 2,000 for corrupt.
MERGES_PER_REBUILD = 500
USUAL_AUTOMERGE = 4
MOST_BLOCKS_ZEROED = 2000
TRIGGERS = ("insert", "update", "delete")


class SqliteIndex(Index):
    """`_rows` numbers the indexed rows, since a VACUUM may change the table's own rowids.

    `_state` counts the deletions and those of them that are purged. During a rebuild, it says up to which
    id that has come.
    """

    def create(self) -> None:
        name, table, key, author = self.name, self.source.table, self.source.key, self.source.author
        tokenizer = "ascii tokenchars '#$%&+<=>@|~'"  # which splits a key at its spaces only
        run(f'CREATE VIRTUAL TABLE {name} USING fts5(terms, content="", detail=none, tokenize="{tokenizer}")')
        run(f"CREATE TABLE {name}_rows (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)")
        run(f"CREATE TABLE {name}_state AS SELECT 0 AS deletions, 0 AS purged, 0 AS merges, '' AS filled_to")
        add, remove = ";".join(self._adding("source.id = new.id")), ";".join(self._removing())
        run(f"CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add}; END")
        run(f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {remove}; END")
        run(
            f"CREATE TRIGGER {name}_update AFTER UPDATE OF {key}, {author} ON {table} "
            f"WHEN old.{key} != new.{key} OR old.{author} IS NOT new.{author} BEGIN {remove}; {add}; END"
        )
        while self._fill_some(100 * ROWS_AT_ONCE):  # a migration has nobody to give way to
            pass

    def drop(self) -> None:
        for trigger in TRIGGERS:
            run(f"DROP TRIGGER IF EXISTS {self.name}_{trigger}")
        for suffix in ("", "_rows", "_state"):
            run(f"DROP TABLE {self.name}{suffix}")

    def is_detached(self) -> bool:
        names = {name for (name,) in run("SELECT name FROM sqlite_master")}
        return self.name in names and any(f"{self.name}_{trigger}" not in names for trigger in TRIGGERS)

    def purge(self) -> bool:
        try:  # of two merges, each would keep the other from finishing
            with FileLock(f"{space.database_file()}.purge.lock", blocking=False):
                self._purge()
        except Timeout:
            return False
        return True

    def _purge(self) -> None:
        [(deletions, purged, merges)] = run(f"SELECT deletions, purged, merges FROM {self.name}_state")
        if deletions > purged:
            if merges >= MERGES_PER_REBUILD or not self._merge():
                self._empty()
            run(f"UPDATE {self.name}_state SET purged = max(purged, %s)", deletions)
        while run(f"SELECT 1 FROM {self.name}_state WHERE filled_to NOT NULL") and self._fill_some(
            ROWS_AT_ONCE
        ):
            give_way()

    def candidates(self, authors: Collection[UUID], terms: Collection[str]) -> RawSQL:
        name, source = self.name, self.source
        each = (" AND ".join(f'"{scope_of(author)}{term}"*' for term in terms) for author in authors)
        indexed = f"SELECT id FROM {name}(%s) AS found CROSS JOIN {name}_rows ON number = found.rowid"
        not_yet_indexed = (
            f"SELECT id FROM {name}_state CROSS JOIN {source.table} WHERE filled_to NOT NULL "
            f"AND +id > filled_to AND {source.author} IN (SELECT value FROM json_each(%s))"
        )
        parameters = [" OR ".join(each), json.dumps([author.hex for author in authors])]
        return RawSQL(f"{indexed} UNION ALL {not_yet_indexed}", parameters)

    def _merge(self) -> bool:
        """FTS5 records a deletion by storing the terms again. Merging all its segments drops both, but not
        always in a small index, so this returns whether a decoy went too. That sorts after every real term.
        """
        name, decoy = self.name, f"~{uuid4().hex}"
        with transaction.atomic():
            run(f"UPDATE {name}_state SET merges = merges + 1")
            run(f"INSERT INTO {name} (rowid, terms) VALUES (0, %s)", decoy)
            run(f"INSERT INTO {name} ({name}, rowid, terms) VALUES ('delete', 0, %s)", decoy)
            self._command("automerge", 0)  # or someone's message would take on megabytes of this work
        self._command("merge", -PAGES_AT_ONCE)
        while self._command("merge", PAGES_AT_ONCE):
            give_way()
        self._command("automerge", USUAL_AUTOMERGE)
        return not run(f"SELECT 1 FROM {name}_data WHERE instr(block, %s)", decoy[-16:].encode())

    def _command(self, command: str, argument: int) -> bool:
        """Returns whether FTS5 found anything to do."""
        [(before,)] = run("SELECT total_changes()")
        run(f"INSERT INTO {self.name} ({self.name}, rank) VALUES (%s, %s)", command, argument)
        return run("SELECT total_changes() - %s > 1", before) == [(1,)]

    def _empty(self) -> None:
        """Zeroing a large index would make this one transaction too long, so its pages are cut off."""
        if not run(f"SELECT 1 FROM {self.name}_data LIMIT 1 OFFSET {MOST_BLOCKS_ZEROED}"):
            self._delete_all()
            return
        space.pragma("secure_delete = FAST")
        try:
            self._delete_all()
        finally:
            space.pragma("secure_delete = ON")
        space.release_space()

    @transaction.atomic
    def _delete_all(self) -> None:
        run(f"INSERT INTO {self.name} ({self.name}) VALUES ('delete-all')")
        run(f"DELETE FROM {self.name}_rows")
        run(f"UPDATE {self.name}_state SET merges = 0, filled_to = ''")
        self._command("automerge", USUAL_AUTOMERGE)

    @transaction.atomic
    def _fill_some(self, rows: int) -> bool:
        """Returns whether there is more."""
        name, table = self.name, self.source.table
        [(after,)] = run(f"SELECT filled_to FROM {name}_state")
        ids = run(f"SELECT id FROM {table} WHERE id > %s ORDER BY id LIMIT {rows}", after)
        [(known,)] = run(f"SELECT coalesce(max(number), 0) FROM {name}_rows")
        if ids:
            run(self._numbering("source.id BETWEEN %s AND %s"), *ids[0], *ids[-1])
            run(self._indexing("number > %s"), known)
        reached = ids[-1][0] if len(ids) == rows else None
        run(f"UPDATE {name}_state SET filled_to = %s", reached)
        return reached is not None

    def _adding(self, which: str) -> list[str]:
        return [self._numbering(which), self._indexing(which)]

    def _numbering(self, which: str) -> str:
        return (
            f"INSERT INTO {self.name}_rows (id) SELECT id FROM {self.source.table} AS source WHERE {which} "
            f"AND {self.source.key} != '' AND id NOT IN (SELECT id FROM {self.name}_rows)"
        )

    def _indexing(self, which: str) -> str:
        return (
            f"INSERT INTO {self.name} (rowid, terms) SELECT number, {self._terms('source')} "
            f"FROM {self.name}_rows JOIN {self.source.table} AS source USING (id) WHERE {which}"
        )

    def _removing(self) -> list[str]:
        name, row = self.name, f"FROM {self.name}_rows WHERE id = old.id"
        return [
            f"INSERT INTO {name} ({name}, rowid, terms) SELECT 'delete', number, {self._terms('old')} {row}",
            f"UPDATE {name}_state SET deletions = deletions + 1 WHERE EXISTS (SELECT 1 {row})",
            f"DELETE {row}",
        ]

    def _terms(self, row: str) -> str:
        scope = f"substr({row}.{self.source.author}, 1, {SCOPE_CHARACTERS})"
        return f"replace({row}.{self.source.key}, ' ', ' ' || {scope})"
