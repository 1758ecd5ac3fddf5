"""After a backup is restored, the people who were erased since it was taken are back."""

from pathlib import Path

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from privacy.audit import Actor
from privacy.erasure import ledger
from privacy.erasure.account import erase_users
from privacy.errors import PrivacyError
from privacy.models import Erasure


def repeat_erasures(actor: Actor, path: Path | None = None) -> tuple[int, int]:
    """Returns how many ids the file lists, and how many erasures were repeated or finished."""
    in_file = ledger.read(path or settings.ERASURE_LEDGER)
    ledger.write(*in_file)
    listed = in_file.union(Erasure.objects.values_list("pk", flat=True))
    present = listed.intersection(User.objects.values_list("pk", flat=True))
    held = present.intersection(User.objects.filter(legal_hold=True).values_list("pk", flat=True))
    due = present.union(Erasure.objects.filter(finished_at=None).values_list("pk", flat=True)) - held
    # The receipts of people who came and went after the backup are lost, but their ids are not.
    gone = (Erasure(user_id=user, finished_at=timezone.now()) for user in listed - present)
    Erasure.objects.bulk_create(gone, ignore_conflicts=True)
    User.objects.filter(pk__in=due).update(being_erased=True, is_active=False)  # that was decided then
    erase_users(due, actor)
    if held:
        ids = ", ".join(sorted(map(str, held)))
        raise PrivacyError(f"Erased {len(due)}, but these are under a legal hold in this backup: {ids}.")
    return len(in_file), len(due)
