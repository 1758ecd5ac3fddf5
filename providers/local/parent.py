"""A child process's end of its link to the server. `child` is the other end."""

import ctypes
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable

from providers.local.protocol import Command, Report

PR_SET_PDEATHSIG = 1


class Parent:
    """Also ties this process's life to the server's."""

    def __init__(self) -> None:
        _end_only_with_the_server()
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


def _end_only_with_the_server() -> None:
    # Ctrl-C and service managers signal the whole group. Dying first would fail the replies
    # that the server is about to hand over.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":
        # Noticing the closed pipe takes the GIL, which loading a model holds for seconds.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
