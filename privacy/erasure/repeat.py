"""After a backup is restored, the people who were erased since it was taken are back."""

from pathlib import Path

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from privacy.audit import Actor
from privacy.erasure import ledger
from privacy.erasure.account import erase_user
from privacy.errors import PrivacyError
from privacy.models import Erasure


def repeat_erasures(actor: Actor, path: Path | None = None) -> int:
    """Erases whoever is in the ledger and still here, finishes what is unfinished, and says how many."""
    listed = (
        ledger.read(path or settings.ERASURE_LEDGER) if path or settings.ERASURE_LEDGER.exists() else set()
    )
    ledger.write(*listed)
    listed |= set(Erasure.objects.values_list("pk", flat=True))
    present = listed.intersection(User.objects.values_list("pk", flat=True))
    held = present.intersection(User.objects.filter(legal_hold=True).values_list("pk", flat=True))
    due = (present | set(Erasure.objects.filter(finished_at=None).values_list("pk", flat=True))) - held
    for user in due:
        erase_user(user, actor, last_admin=True)
    # The receipts of people who came and went after the backup are lost, but their ids are not.
    gone = (Erasure(user_id=user, finished_at=timezone.now()) for user in listed - present)
    Erasure.objects.bulk_create(gone, ignore_conflicts=True)
    if held:
        ids = ", ".join(sorted(map(str, held)))
        raise PrivacyError(f"Erased {len(due)}, but these are under a legal hold in this backup: {ids}.")
    return len(due)
