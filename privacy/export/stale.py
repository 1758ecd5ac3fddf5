"""A stored export goes when something in it is deleted. Each download checks that, and so does a job."""

import time
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.dispatch import receiver

from conversations.events import deleting_words
from conversations.models import Member, Message
from plumbing.jobs.periodic import periodic
from privacy.export import inventory
from privacy.models import Export

POLL_SECONDS = 2
SHORTEST_WAIT_SECONDS = 30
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


@receiver(deleting_words)
def check_soon(conversation: UUID, **_: Any) -> None:
    """The exports that may hold the conversation do not wait for their turn."""
    is_member = Exists(Member.objects.filter(conversation=conversation, user=OuterRef("user")))
    wrote = Exists(Message.objects.filter(conversation=conversation, author=OuterRef("user")))
    exports = Export.objects.filter(is_member | wrote, status=Export.Status.READY)
    if ids := list(exports.values_list("pk", flat=True)):
        transaction.on_commit(lambda: Export.objects.filter(pk__in=ids).update(check_at=None), robust=True)


@periodic(seconds=POLL_SECONDS, if_any=due)
def check_exports() -> None:
    for user in set(due().values_list("user", flat=True)):
        ready = Export.objects.filter(user=user, status=Export.Status.READY)
        ready.update(check_at=Now() + timedelta(seconds=SHORTEST_WAIT_SECONDS))
        began = time.monotonic()
        remove_stale(user)
        wait = min((time.monotonic() - began) / SHARE_OF_TIME, LONGEST_WAIT_SECONDS)
        if wait > SHORTEST_WAIT_SECONDS:  # unless a deletion has meanwhile asked for another check
            ready.exclude(check_at=None).update(check_at=Now() + timedelta(seconds=wait))
