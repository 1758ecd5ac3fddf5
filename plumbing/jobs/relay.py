"""Carries messages from a job's child process to its worker, which can reach the open tabs."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, Pipe

listeners: list[Callable[[bytes], None]] = []  # called in the worker, from a thread

_to_worker: Connection | None = None
_sending = threading.Lock()


@contextlib.contextmanager
def listening() -> Iterator[int]:
    """Gives the descriptor for a child to inherit. It is read until that child is gone."""
    source, sink = Pipe(duplex=False)
    threading.Thread(target=_listen, args=[source], daemon=True).start()
    with sink:
        yield sink.fileno()


def _listen(source: Connection) -> None:
    with source, contextlib.suppress(EOFError, OSError):
        while True:
            message = source.recv_bytes()
            for listener in listeners:
                listener(message)


def connect(descriptor: int) -> None:
    global _to_worker
    _to_worker = Connection(descriptor, readable=False)


def send(message: bytes) -> None:
    """Outside a job's child process, it does nothing."""
    if _to_worker:
        with _sending:
            _to_worker.send_bytes(message)
