"""Runs a command of the product, and adds a byte to the file FILE for each SQL statement that it sends.

It counts at the drivers, so that a query which goes around the ORM counts too.
"""

import os
import sqlite3
from typing import Any

import psycopg

from chatproject.cli import main

FILE = "statements"


def count_statements() -> None:
    tally = os.open(FILE, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
    connect, execute = sqlite3.dbapi2.connect, psycopg.Cursor.execute

    def counted_connect(*arguments: Any, **options: Any) -> sqlite3.Connection:
        (connection := connect(*arguments, **options)).set_trace_callback(lambda _: os.write(tally, b"."))
        return connection

    def counted_execute(*arguments: Any, **options: Any) -> Any:
        os.write(tally, b".")
        return execute(*arguments, **options)

    sqlite3.dbapi2.connect, psycopg.Cursor.execute = counted_connect, counted_execute


if __name__ == "__main__":
    count_statements()
    main()
