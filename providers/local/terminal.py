"""Shows a preparation to whoever runs the server."""

import sys
from contextlib import suppress
from typing import Self

from providers.local.protocol import Progress


class TerminalProgress:
    """Redraws one line on a terminal. Anywhere else it writes a line for each tenth."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
        self._label = ""
        self._step: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end_line()

    def show(self, progress: Progress) -> None:
        percent = round(100 * (progress.fraction or 0))
        step = percent if self._redraws else percent // 10
        if progress.label != self._label:
            self._end_line()
        elif step == self._step:
            return
        self._label, self._step = progress.label, step
        line = progress.label if progress.fraction is None else f"{progress.label}: {percent}%"
        _write(f"\r{line}" if self._redraws else f"{line}\n")

    def _end_line(self) -> None:
        if self._redraws and self._label:
            _write("\n")


def _write(text: str) -> None:
    with suppress(OSError, ValueError):  # a closed terminal is no reason to fail
        sys.stderr.write(text)
        sys.stderr.flush()
