"""What a set of processes, with their children, has used."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import psutil


class Meter:
    def __init__(self, pids: Iterable[int]) -> None:
        self._roots = [psutil.Process(pid) for pid in pids]

    def cpu_seconds(self) -> float:
        """With that of children that have ended."""
        return sum(self._each(lambda process: sum(process.cpu_times()[:4])))

    def memory(self) -> float:
        """In bytes, with each shared page counted once."""
        return sum(self._each(lambda process: process.memory_full_info().pss))

    def _each(self, read: Callable[[psutil.Process], float]) -> Iterator[float]:
        for root in self._roots:
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.NoSuchProcess):
                    yield read(process)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
