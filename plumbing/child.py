"""Runs a worker's long job in a process of its own, where it cannot hold the GIL against live replies."""

import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path

import django
import structlog
from django.db import connections
from django.utils.module_loading import import_string

ROOT = Path(__file__).parents[1]


def start(job: Callable[..., None], *arguments: str) -> subprocess.Popen[bytes]:
    """Ctrl-C does not reach the child. It ends with this process, since its input closes then."""
    command = [sys.executable, "-P", "-m", __name__, f"{job.__module__}.{job.__name__}", *arguments]
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, env=os.environ | {"PYTHONPATH": path}, start_new_session=True
    )


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _run(job: str, *arguments: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    try:
        import_string(job)(*arguments)
    except Exception as error:  # logged without its message, which may quote someone's words
        where = "".join(traceback.format_tb(error.__traceback__))
        structlog.get_logger(job).error("job_failed", error=type(error).__name__, where=where)
    finally:
        connections.close_all()


if __name__ == "__main__":
    _run(*sys.argv[1:])
