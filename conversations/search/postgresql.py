"""A GIN index over a tsvector. That is made without PostgreSQL's parser, which depends on the locale."""

from collections.abc import Collection
from uuid import UUID

from django.db.models.expressions import RawSQL

from conversations.search.index import SCOPE_CHARACTERS, Index, run, scope_of
from plumbing.postgresql import run_with_lock_timeout, try_advisory_lock

# A tsvector holds 1 MB, scopes included. A longer key has the one term LONG, and is always a candidate.
KEY_BYTES = 150_000
LONG = "*"
PATIENCE_SECONDS = 60  # a rebuild waits for every older transaction, such as a backup's

TERMS = f"""
    DECLARE scope text := left(author::text, {SCOPE_CHARACTERS});
    BEGIN
        IF octet_length(key) > {KEY_BYTES} THEN key := '{LONG}'; END IF;
        RETURN array_to_tsvector(string_to_array(scope || replace(ltrim(key), ' ', ' ' || scope), ' '));
    END
"""


class PostgresqlIndex(Index):
    """`_stale` gets a row when text is deleted. One shared flag would make deletions wait for each other."""

    def create(self) -> None:
        name, table, key, author = self.name, self.source.table, self.source.key, self.source.author
        run(
            f"CREATE FUNCTION {name}_terms(author uuid, key text) RETURNS tsvector "
            f"LANGUAGE plpgsql IMMUTABLE STRICT AS $${TERMS}$$"
        )
        # Every search would read the whole list of pending entries, whoever wrote them.
        run(f"CREATE INDEX {name} ON {table} USING gin ({name}_terms({author}, {key})) WITH (fastupdate=off)")
        run(f"CREATE TABLE {name}_stale (number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY)")
        run(
            f"CREATE FUNCTION {name}_mark() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$BEGIN INSERT INTO {name}_stale DEFAULT VALUES; RETURN NULL; END$$"
        )
        mark = f"EXECUTE FUNCTION {name}_mark()"
        run(f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} FOR EACH ROW {mark}")
        run(
            f"CREATE TRIGGER {name}_update AFTER UPDATE ON {table} "
            f"FOR EACH ROW WHEN (old.{key} NOT IN ('', new.{key})) {mark}"
        )

    def drop(self) -> None:
        run(f"DROP FUNCTION {self.name}_terms, {self.name}_mark CASCADE")
        run(f"DROP TABLE {self.name}_stale")

    def is_detached(self) -> bool:
        return False  # PostgreSQL alters a table in place

    def purge(self) -> bool:
        if not run(f"SELECT 1 FROM {self.name}_stale LIMIT 1"):
            return True
        [(key,)] = run("SELECT hashtext(%s)", self.name)
        with try_advisory_lock(key) as is_held:
            if is_held and (marks := [number for (number,) in run(f"SELECT number FROM {self.name}_stale")]):
                self._rebuild()
                run(f"DELETE FROM {self.name}_stale WHERE number = ANY(%s)", marks)
        return is_held

    def candidates(self, authors: Collection[UUID], terms: Collection[str]) -> RawSQL:
        source, scopes = self.source, [scope_of(author) for author in authors]
        each = [" & ".join(f"'{scope}{term}':*" for term in terms) for scope in scopes]
        each += [f"'{scope}{LONG}'" for scope in scopes]
        holds = f"{self.name}_terms({source.author}, {source.key}) @@ %s::tsquery"
        # The array has the lookup planned alone. Merged into a join, it may compute every row's tsvector.
        return RawSQL(
            f"SELECT unnest(ARRAY(SELECT id FROM {source.table} WHERE {holds}))", [" | ".join(each)]
        )

    def _rebuild(self) -> None:
        """A vacuum takes dead rows out of a GIN index, but never their terms."""
        # These run outside a transaction, where a pooler's session may have any search path.
        [(schema,)] = run(
            "SELECT relnamespace::regnamespace FROM pg_class WHERE oid = %s::regclass", self.name
        )
        index = f"{schema}.{self.name}"
        for interrupted in ("ccnew", "ccold"):
            run_with_lock_timeout(
                f"DROP INDEX CONCURRENTLY IF EXISTS {index}_{interrupted}", PATIENCE_SECONDS
            )
        run_with_lock_timeout(f"REINDEX INDEX CONCURRENTLY {index}", PATIENCE_SECONDS)
