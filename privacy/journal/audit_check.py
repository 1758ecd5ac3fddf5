"""Compares the audit trail with the journal, which no access to the database can change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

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
    for facts, is_applied in _recorded(applied, pending):
        if (pk := facts["id"]) in seen:
            continue
        seen.add(pk)
        if pk not in rows:
            report.removed += [pk] if is_applied else []
        elif not _agrees(msgspec.json.decode(rows[pk]), facts, present):
            report.changed.append(pk)
    report.inserted = sorted(rows.keys() - seen)
    return report


def _recorded(applied: Position, pending: list[Facts]) -> Iterator[tuple[Facts, bool]]:
    journal = Journal.configured()
    next(journal.after(applied), None)  # a chain that was written anew does not hold this position
    for entry in journal.after(Position()):
        for decision in entry.body.decisions:
            if decision.kind == audited.name:
                yield decision.facts, entry.position.number <= applied.number
    yield from ((facts, False) for facts in pending)


def _agrees(row: Facts, recorded: Facts, present: set[str]) -> bool:
    """An erasure takes its user out of the rows, and a restore cannot put in one whom it lacks."""
    gone = {who: None for who in PEOPLE if row[who] is None and recorded[who] not in present}
    return row == recorded | gone
