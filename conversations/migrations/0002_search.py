"""The search indexes hold nothing of their own, so a release that changes them drops and makes them again.

The statements are a frozen copy of those in `conversations.search`, which may change without this file.
"""

from typing import Any

from django.db import migrations

SOURCES = (  # a table, and its columns for the search key and the author
    ("conversations_message", "text_key", "author_id"),
    ("conversations_conversation", "title_key", "title_author_id"),
)

POSTGRESQL_TERMS = """
    DECLARE scope text := left(author::text, 8);
    BEGIN
        IF octet_length(key) > 150000 THEN key := '*'; END IF;
        RETURN array_to_tsvector(string_to_array(scope || replace(ltrim(key), ' ', ' ' || scope), ' '));
    END
"""


def create_on_sqlite(table: str, key: str, author: str) -> list[str]:
    name = f"{table}_search"

    def terms(row: str) -> str:
        return f"replace({row}.{key}, ' ', ' ' || substr({row}.{author}, 1, 8))"

    def adding(which: str) -> list[str]:
        return [
            f"INSERT INTO {name}_rows (id) SELECT id FROM {table} AS source WHERE {which} "
            f"AND {key} != '' AND id NOT IN (SELECT id FROM {name}_rows)",
            f"INSERT INTO {name} (rowid, terms) SELECT number, {terms('source')} "
            f"FROM {name}_rows JOIN {table} AS source USING (id) WHERE {which}",
        ]

    old_row = f"FROM {name}_rows WHERE id = old.id"
    removing = [
        f"INSERT INTO {name} ({name}, rowid, terms) SELECT 'delete', number, {terms('old')} {old_row}",
        f"UPDATE {name}_state SET deletions = deletions + 1 WHERE EXISTS (SELECT 1 {old_row})",
        f"DELETE {old_row}",
    ]
    add = ";".join(adding("source.id = new.id"))
    remove = ";".join(removing)
    tokenizer = "ascii tokenchars '#$%&+<=>@|~'"
    return [
        f'CREATE VIRTUAL TABLE {name} USING fts5(terms, content="", detail=none, tokenize="{tokenizer}")',
        f"CREATE TABLE {name}_rows (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE)",
        f"CREATE TABLE {name}_state AS SELECT 0 AS deletions, 0 AS purged, 0 AS merges, NULL AS filled_to",
        f"CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add}; END",
        f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {remove}; END",
        f"CREATE TRIGGER {name}_update AFTER UPDATE OF {key}, {author} ON {table} "
        f"WHEN old.{key} != new.{key} OR old.{author} IS NOT new.{author} BEGIN {remove}; {add}; END",
        *adding("1"),  # the rows that are there already
    ]


def drop_on_sqlite(name: str) -> list[str]:
    return [
        *(f"DROP TRIGGER IF EXISTS {name}_{trigger}" for trigger in ("insert", "update", "delete")),
        *(f"DROP TABLE {name}{suffix}" for suffix in ("", "_rows", "_state")),
    ]


def create_on_postgresql(table: str, key: str, author: str) -> list[str]:
    name = f"{table}_search"
    mark = f"EXECUTE FUNCTION {name}_mark()"
    return [
        f"CREATE FUNCTION {name}_terms(author uuid, key text) RETURNS tsvector "
        f"LANGUAGE plpgsql IMMUTABLE STRICT AS $${POSTGRESQL_TERMS}$$",
        f"CREATE INDEX {name} ON {table} USING gin ({name}_terms({author}, {key})) WITH (fastupdate=off)",
        f"CREATE TABLE {name}_stale (number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY)",
        f"CREATE FUNCTION {name}_mark() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$BEGIN INSERT INTO {name}_stale DEFAULT VALUES; RETURN NULL; END$$",
        f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} FOR EACH ROW {mark}",
        f"CREATE TRIGGER {name}_update AFTER UPDATE ON {table} "
        f"FOR EACH ROW WHEN (old.{key} NOT IN ('', new.{key})) {mark}",
    ]


def drop_on_postgresql(name: str) -> list[str]:
    return [f"DROP FUNCTION {name}_terms, {name}_mark CASCADE", f"DROP TABLE {name}_stale"]


def create_indexes(apps: Any, editor: Any) -> None:
    create = create_on_sqlite if editor.connection.vendor == "sqlite" else create_on_postgresql
    for source in SOURCES:
        for statement in create(*source):
            editor.execute(statement, params=None)


def drop_indexes(apps: Any, editor: Any) -> None:
    drop = drop_on_sqlite if editor.connection.vendor == "sqlite" else drop_on_postgresql
    for table, _, _ in SOURCES:
        for statement in drop(f"{table}_search"):
            editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("conversations", "0001_initial")]

    operations = [migrations.RunPython(create_indexes, drop_indexes)]
