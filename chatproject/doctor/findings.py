import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from django.core.exceptions import ImproperlyConfigured
from django.db import Error, connection


@dataclass(frozen=True)
class Fine:
    text: str


@dataclass(frozen=True)
class Note:
    """Worth knowing, but no reason to fail."""

    text: str


@dataclass(frozen=True)
class Problem:
    """Says what to do about it, too."""

    text: str


Finding = Fine | Note | Problem
Check = Callable[[], Iterable[Finding]]


def examine(checks: Mapping[str, Check], seconds: float) -> Iterator[tuple[str, Finding]]:
    """Runs the checks side by side, and reports in their order. One that hangs is left behind."""
    deadline = time.monotonic() + seconds
    for subject, findings in [(subject, _start(check)) for subject, check in checks.items()]:
        try:
            while finding := findings.get(timeout=max(0, deadline - time.monotonic())):
                yield subject, finding
        except queue.Empty:
            yield subject, Problem(f"No answer within {seconds:g} seconds: check that it is running.")


def _start(check: Check) -> queue.SimpleQueue[Finding | None]:
    findings: queue.SimpleQueue[Finding | None] = queue.SimpleQueue()

    def run() -> None:
        try:
            for finding in check():
                findings.put(finding)
        except ImproperlyConfigured as error:
            findings.put(Problem(str(error)))
        except Error:
            findings.put(Problem("Not fully checked, since that needs the database: see to it first."))
        except Exception as error:  # its text may quote a secret
            findings.put(Problem(f"The check failed with {type(error).__name__}."))
        finally:
            findings.put(None)
            connection.close()

    threading.Thread(target=run, daemon=True).start()
    return findings
