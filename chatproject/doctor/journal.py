"""The journal, and the audit trail that it vouches for."""

from collections.abc import Iterator

from accounts.schema import is_migrated
from chatproject.doctor.findings import Finding, Fine, Note, Problem
from plumbing.journal import sync
from plumbing.journal.chain import Journal, JournalError
from privacy.journal import ledger
from privacy.journal.audit_check import check_trail


def check_journal() -> Iterator[Finding]:
    journal = Journal.configured()
    try:
        journal.check_writable()
        if is_migrated():
            yield from _check_position(journal)
            report = check_trail()
            yield from (
                Problem(f"{each} Find out who has access to the database.") for each in report.problems()
            )
            if not any(report.problems()):
                yield Fine(f"The audit trail matches it. Entries checked: {report.checked}.")
    except JournalError as error:
        yield Problem(error.message)


def _check_position(journal: Journal) -> Iterator[Finding]:
    # In this order, a decision that a server is making right now is either pending or applied.
    tail = list(journal.after(sync.position()))
    pending = {decision.id for decision in sync.pending()}
    applied = sync.position()
    later = [
        each for entry in tail if entry.position.number > applied.number for each in entry.body.decisions
    ]
    if lacking := sum(decision.id not in pending for decision in later):
        yield Problem(
            f"Decisions that the database lacks, as after a restore: {lacking}. "
            "Start `steadychat serve` or `worker`, which applies them first."
        )
    elif ledger.is_waiting():
        yield Problem("The old erasure ledger is not read in yet: start `steadychat serve` or `worker`.")
    elif applied.number:
        yield Fine(f"{journal} is applied up to entry {applied.number}, whose hash is {applied.hash}.")
    else:
        yield Fine(f"{journal} takes writes, and is empty so far.")
    if unwritten := len(pending - {decision.id for decision in later}):
        yield Note(f"Decisions that are not in the journal yet: {unwritten}. A worker writes them.")
