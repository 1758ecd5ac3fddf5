"""The server's end of a child process. `parent` is the other end."""

import os
import pickle
import subprocess
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Literal, Self

from plumbing import child
from plumbing.confine import Ending, Limits
from providers.base import ProviderError
from providers.local.protocol import Command, Installed, Loaded, Output, Progress, Report

ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
STALLED = "Preparing the embedded model made no progress. Check the server's connection and try again."
CRASHED = "The embedded model stopped unexpectedly, perhaps for lack of memory. Try again."


class Child:
    """On Linux the process dies with the thread that started it, so that thread must stay."""

    def __init__(self, module: Literal["installer", "engine"], *arguments: str) -> None:
        self._process = child.start(
            "providers.local.parent.main",
            module,
            *arguments,
            limits=Limits(Ending.THREAD),
            environment=os.environ | ENVIRONMENT,
            stdout=subprocess.PIPE,
        )
        self._commands: SimpleQueue[Command | None] = SimpleQueue()
        self._reports: SimpleQueue[Report] = SimpleQueue()
        threading.Thread(target=self._write, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self._process.stdout], daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        self._commands.put(None)

    def send(self, command: Command) -> None:
        """Never waits, even when the pipe is full."""
        self._commands.put(command)

    def receive(self, timeout: float | None = None) -> Progress | Installed | Loaded | Output:
        try:
            report = self._reports.get(timeout=timeout)
        except Empty:
            raise ProviderError("model_stalled", STALLED) from None
        if isinstance(report, ProviderError):
            raise report
        return report

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # the reader reports the child's death
            while command := self._commands.get():
                pickle.dump(command, pipe)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                self._reports.put(pickle.load(pipe))
        self._reports.put(ProviderError("model_crashed", CRASHED))
