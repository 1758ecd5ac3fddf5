"""Compares the audit trail with the journal, which no access to the database can change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.db.models import Q

from accounts.models import User
from plumbing.journal import sync
from plumbing.journal.chain import Journal
from plumbing.journal.entries import Position
from privacy.audit import audited, facts_of
from privacy.models import AuditEntry

PEOPLE = ("actor", "subject")
IDS_SHOWN = 5

Facts = dict[str, Any]


@dataclass
class Report:
    """The ids of the entries that differ."""

    checked: int = 0
    changed: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    inserted: list[str] = field(default_factory=list)

    def problems(self) -> Iterator[str]:
        for what, ids in (("changed", self.changed), ("removed", self.removed), ("inserted", self.inserted)):
            if ids:
                shown = ", ".join(ids[:IDS_SHOWN]) + ", …" * (len(ids) > IDS_SHOWN)
                yield f"Audit entries that were {what} outside the application: {len(ids)} ({shown})."


def check_trail() -> Report:
    """Raises `JournalError` if the journal itself is not whole. Entries may be made meanwhile."""
    # In this order, whatever is applied has its row, and each row is pending or in the journal.
    applied = sync.position()
    rows = {str(row.pk): msgspec.json.encode(facts_of(row)) for row in AuditEntry.objects.iterator()}
    pending = [each.facts for each in sync.pending() if each.kind == audited.name]
    report, seen = Report(len(rows)), set()
    present = set(map(str, User.objects.filter(being_erased=False).values_list("pk", flat=True)))
    unlinked = _said_to_be_erased()
    for facts, is_applied in _recorded(applied, pending):
        if (pk := facts["id"]) in seen:
            continue
        seen.add(pk)
        if pk not in rows:
            report.removed += [pk] if is_applied else []
        elif pk in unlinked or not _agrees(msgspec.json.decode(rows[pk]), facts, present):
            report.changed.append(pk)
    report.inserted = sorted(rows.keys() - seen)
    return report


def _said_to_be_erased() -> set[str]:
    """The rows that have a receipt's number in place of someone who was never erased."""
    users = User.objects.filter(being_erased=False).values("pk")
    rows = AuditEntry.objects.filter(Q(actor_receipt__in=users) | Q(subject_receipt__in=users))
    return set(map(str, rows.values_list("pk", flat=True)))


def _recorded(applied: Position, pending: list[Facts]) -> Iterator[tuple[Facts, bool]]:
    journal = Journal.configured()
    next(journal.after(applied), None)  # a chain that was written anew does not hold this position
    for entry in journal.after(Position()):
        for decision in entry.body.decisions:
            if decision.kind == audited.name:
                yield decision.facts, entry.position.number <= applied.number
    yield from ((facts, False) for facts in pending)


def _agrees(row: Facts, recorded: Facts, present: set[str]) -> bool:
    """A restore cannot link a row to someone whom the backup lacks."""
    gone = {who: None for who in PEOPLE if row[who] is None and recorded[who] not in present}
    return row == recorded | gone
