"""Triggers keep `StoredBytes` in step, so no way of adding or deleting a row can miss it."""

from dataclasses import dataclass
from typing import Any

from django.db import connection, transaction

from conversations.search.index import run

TOTALS = "conversations_storedbytes"
PG_TRIGGERS = "tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)"
# Which rows an event takes away, and which it adds.
EVENTS = {"insert": [("new", "+")], "delete": [("old", "-")], "update": [("old", "-"), ("new", "+")]}


@dataclass(frozen=True)
class Counted:
    table: str
    user: str
    text: str = ""
    file_size: str = ""

    def sizes(self, row: str) -> tuple[str, str]:
        """Of its text, and of its file."""
        text = "length(CAST({} AS BLOB))" if connection.vendor == "sqlite" else "octet_length({}::text)"
        return (
            text.format(f"{row}.{self.text}") if self.text else "0",
            f"{row}.{self.file_size}" if self.file_size else "0",
        )

    def trigger(self, event: str) -> str:
        return f"{self.table}_count_{event}"


COUNTED = (
    Counted("conversations_message", "author_id", "parts"),
    Counted("conversations_attachment", "user_id", file_size="size"),
    Counted("conversations_filetext", "user_id", "text"),
)


def attach_counters(**_: Any) -> None:
    """For after migrations: to alter a table on SQLite, Django makes a new one, without the triggers."""
    if {TOTALS, *(each.table for each in COUNTED)}.difference(connection.introspection.table_names()):
        return
    listed = "name FROM sqlite_master" if connection.vendor == "sqlite" else PG_TRIGGERS
    present = {name for (name,) in run(f"SELECT {listed}")}
    if missing := [
        (each, event) for each in COUNTED for event in EVENTS if each.trigger(event) not in present
    ]:
        with transaction.atomic():
            for counted, event in missing:
                _create_trigger(counted, event)
            _count_afresh()


def detach_counters() -> None:
    """For loading many rows in one transaction, in which PostgreSQL slows with each change of one total."""
    for name in (each.trigger(event) for each in COUNTED for event in EVENTS):
        if connection.vendor == "sqlite":
            run(f"DROP TRIGGER IF EXISTS {name}")
        else:
            run(f"DROP FUNCTION IF EXISTS {name} CASCADE")


def _create_trigger(counted: Counted, event: str) -> None:
    name = counted.trigger(event)
    columns = ", ".join(filter(None, (counted.user, counted.text, counted.file_size)))
    when = f"UPDATE OF {columns}" if event == "update" else event
    head = f"CREATE TRIGGER {name} AFTER {when} ON {counted.table} FOR EACH ROW"
    body = "".join(_change(counted, row, sign) for row, sign in EVENTS[event])
    if connection.vendor == "sqlite":
        run(f"{head} BEGIN {body} END")
    else:
        run(f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {body} RETURN NULL; END$$")
        run(f"{head} EXECUTE FUNCTION {name}()")


def _change(counted: Counted, row: str, sign: str) -> str:
    """On PostgreSQL it adds a row instead of waiting for a locked one, so it is in no order of locks."""
    user, (text, file) = f"{row}.{counted.user}", counted.sizes(row)
    theirs = f"SELECT id FROM {TOTALS} WHERE user_id = {user}"
    update = (
        f"UPDATE {TOTALS} SET text_bytes = text_bytes {sign} {text}, file_bytes = file_bytes {sign} {file}"
    )
    insert = (
        f"INSERT INTO {TOTALS} (user_id, text_bytes, file_bytes) SELECT {user}, {sign}{text}, {sign}{file}"
    )
    if connection.vendor == "sqlite":
        first = f"{insert} WHERE NOT EXISTS ({theirs});" if sign == "+" else ""
        return f"{update} WHERE id = ({theirs} LIMIT 1); {first}"
    # Someone who has no row left is being deleted, and a new one would point to nobody.
    remains = "true" if sign == "+" else f"EXISTS ({theirs})"
    free = f"{theirs} LIMIT 1 FOR UPDATE SKIP LOCKED"
    return f"{update} WHERE id = ({free}); IF NOT FOUND THEN {insert} WHERE {remains}; END IF;"


def _count_afresh() -> None:
    rows = " UNION ALL ".join(
        "SELECT {} AS owner, {} AS text, {} AS file FROM {}".format(
            each.user, *each.sizes(each.table), each.table
        )
        for each in COUNTED
    )
    run(f"DELETE FROM {TOTALS}")
    run(
        f"INSERT INTO {TOTALS} (user_id, text_bytes, file_bytes) "
        f"SELECT owner, sum(text), sum(file) FROM ({rows}) AS sizes GROUP BY owner"
    )
