"""Progress for work that cannot write it by itself, as when it reads from a snapshot."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from django.db import connection
from django.db.models import QuerySet

from plumbing import database
from plumbing.jobs.leased import ClaimLost, J

REPORT_SECONDS = 1


@contextlib.contextmanager
def reporting_progress(ours: QuerySet[J]) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of the steps done and their total, which raises `ClaimLost`. A thread stores them."""
    percent = 0
    finished, lost = threading.Event(), threading.Event()

    def store() -> None:
        while not finished.wait(REPORT_SECONDS):
            with contextlib.suppress(*database.OUTAGES):
                if not ours.update(percent=percent):
                    lost.set()
            connection.close()

    def report(done: int, total: int) -> None:
        nonlocal percent
        percent = 99 * done // total
        if lost.is_set():
            raise ClaimLost

    thread = threading.Thread(target=store, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join()
