"""A stored export goes when something in it is deleted. Each download checks that, and so does a job."""

import time
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from plumbing.jobs.periodic import periodic
from privacy.export import inventory
from privacy.models import Export

CHECK_SECONDS = 30
# The job spends at most this share of its time on one person, so a long history is checked less often.
SHARE_OF_TIME = 1 / 200
LONGEST_WAIT_SECONDS = 3600


def remove_stale(user: UUID) -> None:
    ready = Export.objects.filter(user=user, status=Export.Status.READY)
    inventories = dict(ready.values_list("pk", "inventory"))
    known = {pk: bytes(stored) for pk, stored in inventories.items() if stored}
    unknown = dict.fromkeys(inventories.keys() - known.keys(), "")  # an earlier release built them
    for pk, rule in (unknown | inventory.losses(user, known)).items():
        mark_gone(ready.filter(pk=pk), rule)


def mark_gone(exports: QuerySet[Export], because: str) -> None:
    """The row stays, to say why. If this is interrupted, `expire_exports` finds a file without a row."""
    files = [export.file for export in exports.only("file")]
    exports.update(status=Export.Status.GONE, gone_because=because, file="", inventory=None)
    for file in filter(None, files):
        file.storage.delete(str(file.name))


def due() -> QuerySet[Export]:
    return Export.objects.filter(Q(check_at=None) | Q(check_at__lte=Now()), status=Export.Status.READY)


@periodic(seconds=CHECK_SECONDS, if_any=due)
def check_exports() -> None:
    for user in set(due().values_list("user", flat=True)):
        began = time.monotonic()
        remove_stale(user)
        wait = timedelta(seconds=min((time.monotonic() - began) / SHARE_OF_TIME, LONGEST_WAIT_SECONDS))
        Export.objects.filter(user=user, status=Export.Status.READY).update(check_at=Now() + wait)
