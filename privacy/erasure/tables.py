"""Rewrites PostgreSQL's tables of personal data. A plain vacuum frees a row's space, but leaves its bytes.

`VACUUM FULL` makes new files for a table, its long values and its indexes, and locks everyone out meanwhile.
"""

import time
from typing import NamedTuple

from django.db import OperationalError, transaction

from conversations.search.index import run
from plumbing.housekeeping import COMMENT
from plumbing.postgresql import WAITS_FOR_LOCK, run_unless
from plumbing.privacy_registry import personal_rules

BRIEF_BYTES = 16 * 2**20
PAUSE_SECONDS = 0.4  # that anyone waits behind us, before we let go
RETRY_SECONDS = 0.5
CANCELED = "57014"

# Largest first: if it has to make way, it does so before the others have been rewritten in vain.
# The planner's samples are among them, since those of an earlier release held words.
TABLES = """
    SELECT format('%%s.%%I', relnamespace::regnamespace, relname), pg_total_relation_size(oid), is_ours
    FROM pg_class, LATERAL (
        SELECT pg_has_role(relowner, 'USAGE') OR pg_has_role(datdba, 'USAGE') AS is_ours
        FROM pg_database WHERE datname = current_database()
    ) AS ownership
    WHERE relkind = 'r' AND (
        oid IN (SELECT to_regclass(quote_ident(name)) FROM unnest(%s::text[]) AS name)
        OR oid = 'pg_statistic'::regclass AND is_ours
    )
    ORDER BY 2 DESC
"""
# Whatever may still see a row that was deleted before the given transaction. A rewrite would keep that row.
OLDER_READERS = """
    SELECT 1 FROM (
        SELECT backend_xmin FROM pg_stat_activity
        WHERE coalesce(datname, current_database()) = current_database()
        AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
        UNION ALL SELECT xmin FROM pg_replication_slots
    ) AS readers (oldest)
    WHERE age(oldest) >= age(%s::xid8::xid)
"""
# Any long wait counts, since a person may be waiting for housekeeping that waits for us.
HOLDS_SOMEONE_UP = f"""
    {WAITS_FOR_LOCK} OR EXISTS (
        SELECT FROM pg_locks JOIN pg_stat_activity AS other USING (pid)
        WHERE waitstart < cutoff AND other.datname = ours.datname AND strpos(other.query, '{COMMENT}') = 0
    )
"""


class Table(NamedTuple):
    name: str
    size: int
    is_ours: bool  # only its owner, or the database's, may rewrite it


def personal_tables() -> list[Table]:
    names = [rule.model._meta.db_table for rule in personal_rules()]
    return [Table(*row) for row in run(TABLES, names)]


def are_ours() -> bool:
    return all(table.is_ours for table in personal_tables())


def is_brief() -> bool:
    return sum(table.size for table in personal_tables()) <= BRIEF_BYTES


def wait_for_older_readers(seconds: float) -> bool:
    """Returns whether they have all ended."""
    [(now,)] = run("SELECT pg_current_xact_id()::text")
    deadline = time.monotonic() + seconds
    while run(OLDER_READERS, now):
        if time.monotonic() > deadline:
            return False
        time.sleep(RETRY_SECONDS)
    return True


def rewrite(table: Table, *, makes_way: bool) -> bool:
    """Returns False, with nothing changed, if the table was not free, or if it made way for someone."""
    _displace_autovacuum(table)
    began = time.monotonic()
    try:
        run_unless(
            f"VACUUM FULL {table.name}", HOLDS_SOMEONE_UP if makes_way else WAITS_FOR_LOCK, PAUSE_SECONDS
        )
    except OperationalError as error:
        if getattr(error.__cause__, "sqlstate", None) != CANCELED:
            raise
        return False
    finally:
        if time.monotonic() - began > PAUSE_SECONDS / 2:  # or a send might wait for one table after another
            time.sleep(RETRY_SECONDS)
    return True


@transaction.atomic
def _displace_autovacuum(table: Table) -> None:
    """It yields only to someone who has waited for a second. Waiting for this lock holds nobody up."""
    if not table.name.startswith("pg_catalog."):  # which only a superuser may lock
        run("SET LOCAL lock_timeout = '10s'")
        run(f"LOCK TABLE {table.name} IN SHARE UPDATE EXCLUSIVE MODE")
