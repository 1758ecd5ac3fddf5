"""Making the tables takes as long as the rest of a start, so the two are done side by side."""

import contextlib
import gc
import os
from collections.abc import Iterator
from typing import NoReturn

from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder


@contextlib.contextmanager
def meanwhile() -> Iterator[None]:
    """Migrates an empty SQLite database in a child process. The block must not use the database.

    It is only a head start: the caller migrates afterwards, and so meets and reports any failure.
    """
    child = None
    if connection.vendor == "sqlite" and not MigrationRecorder(connection).has_table():
        connection.close()  # SQLite's locks do not survive a fork
        child = os.fork() or _migrate_and_exit()
    try:
        yield
    finally:
        if child:
            os.waitpid(child, 0)


def _migrate_and_exit() -> NoReturn:
    try:
        gc.disable()  # its garbage goes with it
        call_command("migrate", verbosity=0)
    finally:
        os._exit(0)
