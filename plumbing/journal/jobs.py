from plumbing.jobs.periodic import periodic
from plumbing.journal import sync
from plumbing.journal.chain import Journal
from plumbing.models import PendingDecision


@periodic(seconds=5, if_any=PendingDecision.objects.all)
def write_pending_decisions() -> None:
    """Those of a process that crashed after its commit, or that could not reach the journal."""
    sync.catch_up()


@periodic(seconds=600)
def tend_journal() -> None:
    sync.catch_up()  # a database can also go back while we run, as when a replica takes over
    Journal.configured().pack()
