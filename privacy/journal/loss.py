"""Going on when the end of the journal is lost."""

from django.db import transaction

from plumbing.journal import sync
from privacy.audit import COMMAND, Action, audited, facts_of
from privacy.journal.audit_check import check_trail
from privacy.models import AuditEntry

CANNOT_KNOW = (
    "nothing here knows who was erased or deactivated since, what was deleted or revoked, "
    "which passwords changed, or which holds were placed, so all of that has to be done again"
)


def resume_after_loss() -> bool:
    """Returns whether anything was lost. The audit trail is taken as it stands, and says so."""
    if not sync.resume_after_loss():
        return False
    sync.catch_up()
    unknown = set(check_trail().inserted)
    with transaction.atomic():
        for entry in AuditEntry.objects.order_by("at"):
            if str(entry.pk) in unknown:
                audited.record(**facts_of(entry))
        COMMAND.record(Action.JOURNAL_LOST, entries=len(unknown))
    return True
