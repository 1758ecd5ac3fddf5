"""Makes sure that a restore has the journal of what was decided after its backup."""

import contextlib
from dataclasses import dataclass

from django.db import DatabaseError

from plumbing.journal import sync
from plumbing.journal.chain import Behind, Chain, Journal, JournalError
from plumbing.journal.entries import Entry
from plumbing.journal.stores import store_at
from privacy.errors import PrivacyError
from privacy.journal.loss import CANNOT_KNOW
from privacy.move.archive import PackedJournal, Reader

JOURNAL_BEGINS = ("plumbing", "0002_journal")


@dataclass(frozen=True)
class Sequel:
    """What the journal holds from after the backup."""

    entries: list[Entry]
    is_latest: bool  # as far as anything here can tell
    begins_late: bool  # the backup's release had no journal


def find_sequel(archive: Reader, copy: str | None, *, may_be_lost: bool) -> Sequel:
    """The operator's `copy` is added to this installation's journal first."""
    journal, packed = Journal.configured(), Chain(PackedJournal(archive))
    with contextlib.ExitStack() as undo:
        if copy:
            if not (given := Journal(store_at(copy))).names():
                raise PrivacyError(f"There is no journal in {copy}.")
            given.check_agrees_with(packed)
            journal.extend(given, undo)
        journal.check_agrees_with(packed)
        reaches_backup = journal.last_number() >= max(packed.last_number(), 1)
        is_latest = reaches_backup and _covers_present_database(journal)
        if not (is_latest or may_be_lost):
            raise PrivacyError(
                f"{journal} is missing or out of date, and without it {CANNOT_KNOW}: "
                "give the latest copy with --journal FOLDER, or add --without-journal if it is lost."
            )
        undo.pop_all()
    later = list(journal.after(packed.end())) if reaches_backup else []
    return Sequel(later, is_latest, begins_late=JOURNAL_BEGINS not in archive.manifest.migrations)


def _covers_present_database(journal: Journal) -> bool:
    """Also saves the decisions that a crash left pending there."""
    try:
        next(journal.after(sync.position()), None)
    except Behind:
        return False
    except (DatabaseError, JournalError):  # it is new, damaged, or another installation's
        return True
    with contextlib.suppress(DatabaseError):
        sync.write_pending()
    return True
