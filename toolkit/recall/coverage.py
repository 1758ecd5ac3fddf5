from collections import defaultdict
from uuid import UUID


class Coverage:
    """Which characters of which messages have been returned."""

    def __init__(self) -> None:
        self._spans: defaultdict[UUID, list[range]] = defaultdict(list)  # none touches another

    def add(self, message: UUID, offset: int, length: int) -> int:
        """Returns how many of these characters are new."""
        apart, start, stop, known = [], offset, offset + length, 0
        for span in self._spans[message]:
            if span.stop < start or span.start > stop:
                apart.append(span)
            else:
                start, stop, known = min(start, span.start), max(stop, span.stop), known + len(span)
        self._spans[message] = [*apart, range(start, stop)]
        return stop - start - known
