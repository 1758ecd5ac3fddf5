"""A child process's end of its link to the server. `child` is the other end."""

import importlib
import os
import pickle
import threading
from collections.abc import Callable

from providers.local.protocol import Command, Report


class Parent:
    def __init__(self) -> None:
        self.on_command: Callable[[Command], None] = lambda command: None
        self._lock = threading.Lock()
        self._commands = os.fdopen(os.dup(0), "rb")
        self._reports = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever a library prints must stay out of the reports
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, report: Report) -> None:
        with self._lock:
            try:
                pickle.dump(report, self._reports)
                self._reports.flush()
            except OSError:
                os._exit(0)

    def _listen(self) -> None:
        try:
            while command := pickle.load(self._commands):
                self.on_command(command)
        finally:
            os._exit(0)  # the pipe closes when the server ends, however it ends


def main(module: str, *arguments: str) -> None:
    """Where the child starts. It listens for the server's end before its slow imports."""
    parent = Parent()
    importlib.import_module(f"{__package__}.{module}").main(parent, *arguments)
