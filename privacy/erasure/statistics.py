"""Keeps personal columns out of PostgreSQL's statistics, which hold samples that outlive their rows."""

import json
from collections.abc import Iterator
from typing import Any

from django.db import connection, transaction
from django.db.models import Field

from conversations.search.index import run
from plumbing.privacy_registry import personal_rules

# The planner needs its statistics of keys, numbers and times, which say nothing without their row.
PLAIN_KINDS = ("Auto", "Boolean", "Date", "Decimal", "Duration", "Float", "Integer", "Time", "UUID")
LOCK_TIMEOUT = "10s"

# The given columns, and every expression in an index of their tables, if they are sampled or have been.
EXPOSED = """
    WITH personal AS (
        SELECT to_regclass(quote_ident(pair->>0))::oid AS relation, pair->>1 AS name
        FROM jsonb_array_elements(%s::jsonb) AS pair
    ), watched AS (
        SELECT attrelid, attnum FROM personal JOIN pg_attribute ON attrelid = relation AND attname = name
        UNION
        SELECT attrelid, attnum FROM personal JOIN pg_index ON indrelid = relation
        JOIN pg_attribute ON attrelid = indexrelid AND indkey[attnum - 1] = 0 WHERE indisvalid
    )
    SELECT attrelid::regclass::text, relkind = 'i', attnum, quote_ident(own.attname),
        stats.attname IS NOT NULL
    FROM watched JOIN pg_attribute AS own USING (attrelid, attnum) JOIN pg_class ON pg_class.oid = attrelid
    LEFT JOIN pg_stats AS stats ON (quote_ident(schemaname)::regnamespace, tablename, stats.attname)
        = (relnamespace, relname, own.attname)
    WHERE attstattarget IS DISTINCT FROM 0 OR stats.attname IS NOT NULL
    ORDER BY 2, 1, 3
"""
TYPE = """
    SELECT format_type(atttypid, atttypmod)
        || CASE WHEN attcollation = 0 THEN '' ELSE ' COLLATE ' || attcollation::regcollation END
    FROM pg_attribute WHERE attrelid = %s::regclass AND attnum = %s
"""
TRIGGERS = """
    SELECT quote_ident(tgname), pg_get_triggerdef(oid) FROM pg_trigger
    WHERE tgrelid = %s::regclass AND NOT tgisinternal
"""


def keep_out_of_statistics(**_: Any) -> None:
    """For after migrations, and each scrub. It alters nothing that is right already."""
    if connection.vendor != "postgresql":
        return
    columns = json.dumps(list(_personal_columns()))
    # One at a time, since clearing a column makes its indexes anew.
    while exposed := run(f"{EXPOSED} LIMIT 1", columns):
        _protect(*exposed[0])


def _personal_columns() -> Iterator[tuple[str, str | None]]:
    for rule in personal_rules():
        for field in filter(_may_hold_words, rule.model._meta.concrete_fields):
            yield rule.model._meta.db_table, field.column


def _may_hold_words(field: "Field[Any, Any]") -> bool:
    """A kind of field that is unknown here may."""
    kind = getattr(field, "target_field", field).get_internal_type().removesuffix("Field")
    return not (field.choices or kind.endswith(PLAIN_KINDS))


@transaction.atomic
def _protect(relation: str, is_index: bool, number: int, column: str, has_samples: bool) -> None:
    run(f"SET LOCAL lock_timeout = '{LOCK_TIMEOUT}'")
    if has_samples:
        _drop_samples(relation, is_index, number, column)
    target = f"INDEX {relation} ALTER {number}" if is_index else f"TABLE {relation} ALTER {column}"
    run(f"ALTER {target} SET STATISTICS 0")


def _drop_samples(relation: str, is_index: bool, number: int, column: str) -> None:
    """Only a superuser may delete them. For an owner, they go with an index, or with a column's type."""
    if run("SELECT has_table_privilege('pg_statistic', 'DELETE')") == [(True,)]:
        run("DELETE FROM pg_statistic WHERE starelid = %s::regclass AND staattnum = %s", relation, number)
    elif is_index:
        [(definition,)] = run("SELECT pg_get_indexdef(%s::regclass)", relation)
        run(f"DROP INDEX {relation}")
        run(definition)
    else:
        [(same_type,)] = run(TYPE, relation, number)
        triggers = run(TRIGGERS, relation)  # no type can be set while one of them names the column
        for name, _ in triggers:
            run(f"DROP TRIGGER {name} ON {relation}")
        run(f"ALTER TABLE {relation} ALTER {column} TYPE {same_type}")
        for _, definition in triggers:
            run(definition)
