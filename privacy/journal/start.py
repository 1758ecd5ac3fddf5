"""What every process does before it serves, runs or changes anything."""

import threading

from django.utils import timezone

from plumbing.errors import DomainError
from plumbing.journal import sync
from privacy.journal import ledger
from streams import actions as streams
from streams.models import StreamSession

RESTORED = DomainError("restored", "The server was restored from a backup before this reply was finished.")

applied = threading.Event()  # in this process


def apply_journal() -> int:
    """Returns how many decisions the database lacked."""
    began = timezone.now()
    if replayed := sync.catch_up():
        # So the database was restored, and the tools of these replies may have acted since.
        streams.fail_copied(StreamSession.objects.filter(created_at__lt=began), RESTORED)
    ledger.read_in()
    applied.set()
    return replayed
