"""The process in which a worker has an import run."""

import os
import sys
import threading
import traceback
from uuid import UUID

import django
import structlog


def _end_with_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with_worker, daemon=True).start()
    django.setup()
    from django.db import connections

    from conversations.imports.attempt import attempt

    try:
        attempt(UUID(sys.argv[1]))
    except Exception as error:  # logged without its message, which may quote the file
        where = "".join(traceback.format_tb(error.__traceback__))
        structlog.get_logger(__package__).error("import_failed", error=type(error).__name__, where=where)
    finally:
        connections.close_all()


if __name__ == "__main__":
    main()
