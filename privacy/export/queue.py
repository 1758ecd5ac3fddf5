"""Exports that are asked for on a page. A worker builds them, and their files expire."""

import contextlib
import uuid
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError
from privacy.export.stale import mark_gone
from privacy.models import Channel, Export, SubjectRequest

FOLDER = "exports"
KEPT_DAYS = 7
EXPORTS_PER_DAY = 10
BY_A_CASE = "by a case"  # in place of a rule's name


@transaction.atomic
def request_export(user: UUID, actor: Actor) -> Export:
    """Returns the one under way, if this channel has one."""
    if not User.objects.select_for_update(no_key=True).filter(pk=user, being_erased=False):
        raise PrivacyError("This account is being erased.")
    exports = Export.objects.filter(user=user, channel=actor.channel)
    if pending := exports.filter(status=Export.Status.PENDING).first():
        return pending
    if exports.filter(created_at__gt=timezone.now() - timedelta(days=1)).count() >= EXPORTS_PER_DAY:
        raise PrivacyError(f"There have been {EXPORTS_PER_DAY} exports in a day already. Try again tomorrow.")
    actor.record(Action.EXPORT, user)
    pk = uuid.uuid4()
    if actor.channel == Channel.SETTINGS:  # under the export's own id, by which the builder marks it answered
        SubjectRequest.objects.create(pk=pk, user_id=user, kind=SubjectRequest.Kind.ACCESS)
    expires_at = timezone.now() + timedelta(days=KEPT_DAYS)
    return exports.create(
        pk=pk, user_id=user, channel=actor.channel, file=f"{FOLDER}/{user}.{pk}.zip", expires_at=expires_at
    )


def discard_exports(user: UUID) -> None:
    """For a case, whose receipt cannot wait for the next check.

    One under way begins again, as its builder loses the claim.
    """
    exports = Export.objects.filter(user=user)
    exports.filter(status=Export.Status.PENDING).update(
        attempts=0, percent=0, lease_expires_at=None, claim=None
    )
    mark_gone(exports.filter(status=Export.Status.READY), BY_A_CASE)
    _delete_files(user)


def delete_exports(user: UUID) -> None:
    """The rows first: a builder that stores its file after this finds none, and deletes that itself."""
    Export.objects.filter(user=user).delete()
    _delete_files(user)


def _delete_files(user: UUID) -> None:
    for name in _stored():
        if name.startswith(f"{FOLDER}/{user}."):
            default_storage.delete(name)


def expire_exports() -> None:
    """Also removes any file that a crash left without a row."""
    stored = _stored()  # before the rows are read, since a row always comes before its file
    Export.objects.filter(expires_at__lte=timezone.now()).delete()
    for name in set(stored) - set(Export.objects.values_list("file", flat=True)):
        default_storage.delete(name)


def _stored() -> list[str]:
    with contextlib.suppress(FileNotFoundError):
        return [f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1]]
    return []
