"""What another connection finds locked, on PostgreSQL."""

import contextlib

import psycopg
from django.db import connection

FREE, HELD, HELD_AGAINST_KEYS = "free", "held", "held, even against new rows that point to it"


def lock_on(row):
    where = f"FROM {row._meta.db_table} WHERE {row._meta.pk.column} = %s"
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        for mode, state in (("KEY SHARE", HELD_AGAINST_KEYS), ("UPDATE", HELD)):
            try:
                other.execute(f"SELECT 1 {where} FOR {mode} NOWAIT", [row.pk])
            except psycopg.errors.LockNotAvailable:
                return state
    return FREE


@contextlib.contextmanager
def locks_when(signal, model, *rows):
    """Gives a list, which gets the rows' locks when the model first sends the signal."""
    locks = []

    def look(**_):
        locks[:] = locks or map(lock_on, rows)

    signal.connect(look, model)
    try:
        yield locks
    finally:
        signal.disconnect(look, model)
