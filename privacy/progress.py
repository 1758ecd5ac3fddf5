from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

# Takes the rows done and their total. It may raise, to give the work up.
OnProgress = Callable[[int, int], None]


@dataclass
class Progress:
    total: int
    report: OnProgress
    done: int = 0

    def advance(self, rows: int) -> None:
        self.done += rows
        self.report(self.done, self.total)

    def counted(self, rows: Iterable[T]) -> Iterator[T]:
        for row in rows:
            yield row
            self.advance(1)
