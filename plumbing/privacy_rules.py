from plumbing.models import JournalPosition, PendingDecision, PeriodicRun
from plumbing.privacy_registry import Impersonal, register

register(
    Impersonal(
        model=PeriodicRun,
        reason="The name of each periodic job, and when it last began.",
        stays_behind="The new installation runs each job when it starts.",
    ),
    Impersonal(model=PendingDecision, reason="Random ids and times, on their way to the journal."),
    Impersonal(model=JournalPosition, reason="How much of the journal is applied.", matched_by=("id",)),
)
