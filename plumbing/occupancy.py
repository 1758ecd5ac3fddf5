"""Lets a restore have the installation to itself. Every other command shares it, for as long as it runs."""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import connection

from plumbing.errors import Unavailable


class InUse(Unavailable):
    def __init__(self, by: str = "A server, a worker or a command") -> None:
        super().__init__("unavailable", f"{by} is using this installation: stop every process first.")


@contextlib.contextmanager
def shared() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_locked(os.O_RDONLY, fcntl.LOCK_SH))
        except BlockingIOError:
            raise Unavailable("unavailable", "A backup is being restored: wait for that to end.") from None
        except OSError:
            pass  # the folder is read-only or missing, and whatever needs it says so
        yield


@contextlib.contextmanager
def alone() -> Iterator[None]:
    """It sees only this machine's processes."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(_locked(os.O_RDWR, fcntl.LOCK_EX))
        except BlockingIOError:
            raise InUse from None
        yield


@contextlib.contextmanager
def _locked(access: int, kind: int) -> Iterator[None]:
    beside = (
        connection.settings_dict["NAME"] if connection.vendor == "sqlite" else settings.HOME / "steadychat"
    )
    descriptor = os.open(Path(f"{beside}.in-use"), access | os.O_CREAT, 0o644)
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
