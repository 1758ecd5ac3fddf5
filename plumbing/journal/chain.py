"""The entries in a store, in order. It knows nothing of the database.

An entry begins as a file of its own, `NUMBER.json`. Later a thousand are packed into `LAST_NUMBER.jsonl`.
Since no file changes, unpacking an old copy of the folder over the journal takes nothing away from it.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Generic, TypeVar

from django.conf import settings

from plumbing.errors import Unavailable
from plumbing.journal import entries
from plumbing.journal.entries import Entry, Position
from plumbing.journal.stores import Source, Store, store_at

S = TypeVar("S", bound=Source, covariant=True)

NAME = re.compile(r"\d{12}\.jsonl?")
ENTRIES_PER_PACK = 1000


class JournalError(Unavailable):
    def __init__(self, message: str) -> None:
        super().__init__("unavailable", message)


class Behind(JournalError):
    """The journal ends before the position that was asked for."""


class Chain(Generic[S]):
    def __init__(self, store: S) -> None:
        self.store = store

    def __str__(self) -> str:
        return f"The journal in {self.store}"

    def after(self, position: Position) -> Iterator[Entry]:
        """Checks that the position is in this chain, and that each entry follows from the one before it."""
        reached = position.number == 0
        for entry in self._entries_from(position.number):
            if entry.position.number == position.number:
                if entry.position != position:
                    raise self._of_another()
            else:
                follows = reached and entry.body.number == position.number + 1
                if not follows and not entry.body.after_gap:
                    raise self._damaged(f"entry {entry.body.number - 1} is missing")
                if follows and entry.body.previous != position.hash:
                    raise self._damaged(f"entry {entry.body.number} does not follow from the one before it")
                yield entry
            position, reached = entry.position, True
        if not reached:
            raise Behind(
                f"{self} lacks entry {position.number}, which the database has seen: put the latest journal "
                "there, give all machines one STEADYCHAT_JOURNAL, or run `resume_journal` if it is lost."
            )

    def end(self) -> Position:
        return next((entry.position for entry in self._entries_from(self.last_number())), Position())

    def last_number(self) -> int:
        return max(map(_number, self.names()), default=0)

    def names(self, start: int = 0) -> list[str]:
        """The files that may hold this entry or later ones."""
        with self._explained("read"):
            return sorted(filter(NAME.fullmatch, self.store.names(f"{start:012}")))

    def read(self, name: str) -> bytes:
        with self._explained("read"):
            return self.store.read(name)

    def _entries_from(self, number: int) -> Iterator[Entry]:
        for name in sorted(self.names(number), key=lambda name: not _is_pack(name)):
            if _number(name) >= number:  # or a pack has given it already
                yield from (entry for entry in self._entries_in(name) if entry.body.number >= number)
                number = _number(name) + 1

    def _entries_in(self, name: str) -> list[Entry]:
        with contextlib.suppress(ValueError):
            found = [entries.decode(line) for line in self.read(name).splitlines(keepends=True)]
            if found and found[-1].body.number == _number(name):
                return found
        raise self._damaged(f"{name} has been changed")

    def _damaged(self, what: str) -> JournalError:
        return JournalError(f"{self} is damaged ({what}): put an intact copy there.")

    def _of_another(self) -> JournalError:
        return JournalError(
            f"{self} belongs to other data than these: move it away, or name the right one in "
            "STEADYCHAT_JOURNAL."
        )

    @contextlib.contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise JournalError(f"{self} cannot be {verb}: {error.strerror}.") from None


class Journal(Chain[Store]):
    """A chain that can be written."""

    @classmethod
    def configured(cls) -> "Journal":
        return cls(store_at(settings.JOURNAL))

    def append(self, entry: Entry) -> bool:
        """False if another writer has taken its number."""
        return self._create(f"{entry.body.number:012}.json", entry.line)

    def check_writable(self) -> None:
        self._create(".trial", b"")
        self._delete(".trial")

    def check_agrees_with(self, other: Chain[Source]) -> None:
        """Whether one of the two is the start of the other."""
        if number := min(self.last_number(), other.last_number()):
            ours, theirs = (next(chain._entries_from(number)).position for chain in (self, other))
            if ours.number == theirs.number and ours != theirs:
                raise self._of_another()

    def extend(self, other: Chain[Source], undo: contextlib.ExitStack) -> None:
        """Copies the files that only the other has."""
        self.check_agrees_with(other)
        for name in sorted(set(other.names()) - set(self.names())):
            if self._create(name, other.read(name)):
                undo.callback(self._delete, name)

    def pack(self) -> None:
        """Single files go only in the run after the one that packed them, since someone may be reading."""
        names = self.names()
        packed = max((_number(name) for name in names if _is_pack(name)), default=0)
        singles = [name for name in names if not _is_pack(name)]
        fresh = [name for name in singles if _number(name) > packed]
        for end in range(ENTRIES_PER_PACK, len(fresh), ENTRIES_PER_PACK):
            batch = fresh[end - ENTRIES_PER_PACK : end]
            lines = [entry.line for name in batch for entry in self._entries_in(name)]
            self._create(f"{batch[-1]}l", b"".join(lines))
        for name in singles:
            if _number(name) <= packed:
                self._delete(name)

    def _create(self, name: str, data: bytes) -> bool:
        with self._explained("written"):
            return self.store.create(name, data)

    def _delete(self, name: str) -> None:
        with self._explained("written"):
            self.store.delete(name)


def _number(name: str) -> int:
    return int(name.partition(".")[0])


def _is_pack(name: str) -> bool:
    return name.endswith(".jsonl")
