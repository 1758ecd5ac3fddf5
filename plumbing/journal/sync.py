"""Brings the journal and the database into agreement. Any number of processes may do so at once."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import structlog
from django.db import transaction
from django.utils import timezone

from plumbing import database
from plumbing.journal import entries
from plumbing.journal.chain import Behind, Journal, JournalError
from plumbing.journal.entries import Body, Decision, Entry, Position
from plumbing.models import JournalPosition, PendingDecision

logger = structlog.get_logger(__name__)

DECISIONS_PER_ENTRY = 200  # a replay makes them in one transaction
NOT_WRITTEN = (
    "This was done, but the server could not write it to its journal, so restoring a backup could undo it. "
    "The server keeps trying. Tell an administrator."
)

replays: dict[str, Callable[[dict[str, Any]], None]] = {}
is_recorded = ContextVar("is_recorded", default=False)
_failures: ContextVar[list[JournalError] | None] = ContextVar("failures", default=None)


@contextlib.contextmanager
def already_recorded() -> Iterator[None]:
    """For work that follows from a decision in the journal, such as the deletions that make up an erasure."""
    token = is_recorded.set(True)
    try:
        yield
    finally:
        is_recorded.reset(token)


@contextlib.contextmanager
def collecting_failures() -> Iterator[list[JournalError]]:
    """Lets an action finish though the journal cannot be written. Then call `after_commit`, if that happened.

    An error right after a commit skips all that was to follow it, such as telling open pages.
    """
    failures: list[JournalError] = []
    token = _failures.set(failures)
    try:
        yield failures
    finally:
        _failures.reset(token)


def position() -> Position:
    return Position(*JournalPosition.objects.values_list("number", "hash").first() or ())


def pending() -> list[Decision]:
    rows = PendingDecision.objects.order_by("pk").values_list("key", "at", "kind", "facts")
    return [Decision(*row) for row in rows]


def after_commit() -> None:
    """An action does not return as a success until its decision is in the journal."""
    if failures := _failures.get():
        return
    try:
        tail = write_pending()
    except JournalError as error:
        logger.error("journal_not_written", reason=error.message)
        if failures is None:
            raise JournalError(NOT_WRITTEN) from error
        failures.append(error)
        return
    with contextlib.suppress(*database.OUTAGES):  # it is in the journal, and a job can do the rest
        for entry in tail:
            if _pass(entry, replay=False) is None:
                break


def catch_up() -> int:
    """Writes what a crash left pending, and replays what the database lacks. Returns how many it replayed."""
    try:
        write_pending()
    except JournalError as error:  # the database has those, and a full disk must not keep a server down
        logger.error("journal_not_written", reason=error.message)
    replayed = sum(_pass(entry, replay=True) or 0 for entry in Journal.configured().after(position()))
    if replayed:
        logger.warning("journal_replayed", decisions=replayed)
    return replayed


def resume_after_loss() -> bool:
    """Goes on from the database's position, if the journal ends before it. Returns whether it did."""
    journal, last = Journal.configured(), position()
    try:
        next(journal.after(last), None)
    except Behind:
        return journal.append(entries.encode(Body(last.number + 1, timezone.now(), last.hash, [], True)))
    return False


def write_pending() -> list[Entry]:
    """Returns the entries after the database's position, or none if nothing is pending. It holds no lock."""
    journal = Journal.configured()
    # In this order, a pending decision that another process has written always comes after `last`.
    last, waiting = position(), pending()
    tail: list[Entry] = []
    found = list(journal.after(last)) if waiting else []
    while True:
        tail += found
        written = {decision.id for entry in found for decision in entry.body.decisions}
        if not (waiting := [decision for decision in waiting if decision.id not in written]):
            return tail
        last = tail[-1].position if tail else last
        entry = entries.encode(
            Body(last.number + 1, timezone.now(), last.hash, waiting[:DECISIONS_PER_ENTRY])
        )
        found = [entry] if journal.append(entry) else list(journal.after(last))


def _pass(entry: Entry, *, replay: bool) -> int | None:
    """Moves the database past an entry. Returns how many decisions it lacked, or None if it still does."""
    with already_recorded(), transaction.atomic():
        row, _ = JournalPosition.objects.select_for_update().get_or_create(pk=1)
        if row.number >= entry.position.number:
            return 0
        ours = PendingDecision.objects.filter(key__in=[decision.id for decision in entry.body.decisions])
        known = set(ours.values_list("key", flat=True))
        lacking = [decision for decision in entry.body.decisions if decision.id not in known]
        if lacking and not replay:
            return None
        for decision in lacking:
            _replay_of(decision)(decision.facts)
        ours.delete()
        JournalPosition.objects.update(number=entry.position.number, hash=entry.position.hash)
    return len(lacking)


def check_replayable(journal: Journal) -> None:
    """Raises what `catch_up` would, without changing anything."""
    for entry in journal.after(position()):
        for decision in entry.body.decisions:
            _replay_of(decision)


def _replay_of(decision: Decision) -> Callable[[dict[str, Any]], None]:
    if decision.kind not in replays:
        raise JournalError(
            f"The journal holds a decision that this installation cannot apply ({decision.kind}): "
            "run the release that made it, with the same STEADYCHAT_APPS."
        )
    return replays[decision.kind]
