"""Makes sure that a restore has the journal of what was decided after its backup."""

import contextlib

from django.db import DatabaseError

from plumbing.journal import sync
from plumbing.journal.chain import Behind, Chain, Journal, JournalError
from plumbing.journal.entries import Entry
from plumbing.journal.stores import store_at
from privacy.errors import PrivacyError
from privacy.journal.loss import CANNOT_KNOW
from privacy.move.archive import PackedJournal, Reader


def copy_in(place: str, archive: Reader, undo: contextlib.ExitStack) -> None:
    given = Journal(store_at(place))
    if not given.names():
        raise PrivacyError(f"There is no journal in {place}.")
    given.check_agrees_with(Chain(PackedJournal(archive)))
    Journal.configured().extend(given, undo)


def entries_since(archive: Reader, *, optional: bool) -> list[Entry] | None:
    """None if the latest journal is not here, and the operator has said that it is lost."""
    journal, packed = Journal.configured(), Chain(PackedJournal(archive))
    journal.check_agrees_with(packed)
    if journal.last_number() >= max(packed.last_number(), 1) and _covers_present_database(journal):
        return list(journal.after(packed.end()))
    if optional:
        return None
    raise PrivacyError(
        f"{journal} is missing or out of date, and without it {CANNOT_KNOW}: "
        "give the latest copy with --journal FOLDER, or add --without-journal if it is lost."
    )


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
