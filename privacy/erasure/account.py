"""Art. 17. Every way to delete a user comes here."""

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from accounts import restriction
from accounts.models import BrowserSession, Installation, User
from privacy.audit import Action, Actor
from privacy.erasure import ledger, rows
from privacy.erasure.scrub import scrub
from privacy.errors import PrivacyError
from privacy.models import Channel, Erasure, SubjectRequest
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession

ABANDONED_AFTER = timedelta(minutes=10)


def check_erasable(user: User, channel: Channel, *, last_admin: bool = False) -> None:
    if user.legal_hold:
        raise PrivacyError("This account is under a legal hold, and cannot be erased until that is lifted.")
    if user.being_erased:
        return
    # They may have asked for the restriction in place of an erasure.
    if restriction.applies_to(user) and channel != Channel.SETTINGS:
        raise PrivacyError("This account is restricted, so until that is lifted only its owner can erase it.")
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if not last_admin and admins.contains(user) and admins.count() == 1:
        raise PrivacyError("This is the last administrator, so another has to be appointed first.")


def erase_user(user: UUID, actor: Actor, *, last_admin: bool = False) -> Erasure:
    """Returns the receipt. If it is interrupted, it can be run again, and a worker will do so."""
    erase_users([user], actor, last_admin=last_admin)
    return Erasure.objects.get(pk=user)


def erase_users(users: Collection[UUID], actor: Actor, *, last_admin: bool = False) -> None:
    """Each step is taken for all before the next, and one user's failure holds up nobody else."""
    ledger.write()  # so that nothing begins which could not be recorded
    failures: list[str] = []
    begun = _for_each(users, partial(_begin, actor=actor, last_admin=last_admin), failures)
    ledger.write()  # now with their ids, before anything is deleted
    if removed := _for_each(begun, _remove, failures):
        _finish(removed)
    if failures:
        tally = f"Erased {len(removed)} of {len(users)}. " if len(users) > 1 else ""
        raise PrivacyError(f"{tally}{failures[0]}")


def _for_each(users: Collection[UUID], step: Callable[[UUID], None], failures: list[str]) -> list[UUID]:
    """Returns those for whom the step worked."""
    done = []
    for user in users:
        try:
            step(user)
            done.append(user)
        except PrivacyError as error:
            failures.append(str(error))
        except OSError as error:
            failures.append(f"The erasure is not complete: a file is in the way ({error.strerror}).")
    return done


@transaction.atomic
def _begin(pk: UUID, actor: Actor, *, last_admin: bool) -> None:
    """Ends the user's access. Every action locks and rechecks its user, so none slips in after this."""
    Installation.objects.select_for_update().first()  # or two administrators could erase each other
    user = User.objects.select_for_update(no_key=True).filter(pk=pk).first()
    if user is None:
        Erasure.objects.get_or_create(user_id=pk)
        return
    check_erasable(user, actor.channel, last_admin=last_admin)
    _answer_requests(user, actor)
    if not Erasure.objects.filter(pk=pk, finished_at=None).exists():
        Erasure.objects.update_or_create(
            user_id=pk, defaults={"counts": rows.preview(pk), "finished_at": None}
        )
        actor.record(Action.ERASE, pk, receipt=str(pk))
    User.objects.filter(pk=pk).update(being_erased=True, is_active=False, password=make_password(None))
    user.tokens.all().delete()
    BrowserSession.objects.filter(user=user).delete()
    access_changed()


def _answer_requests(user: User, actor: Actor) -> None:
    request = {"user": user, "kind": SubjectRequest.Kind.ERASURE}
    answered = SubjectRequest.objects.filter(**request, answered_on=None).update(
        answered_on=timezone.localdate()
    )
    if not answered and actor.channel == Channel.SETTINGS:
        SubjectRequest.objects.create(**request, answered_on=timezone.localdate())


def _remove(user: UUID) -> None:
    streams.fence(StreamSession.objects.filter(user=user))
    rows.remove(user)


def _finish(users: list[UUID]) -> None:
    try:
        scrub()
    except PrivacyError as error:
        raise PrivacyError(f"{error} A worker tries again later; `repeat_erasures` does so now.") from None
    Erasure.objects.filter(pk__in=users).update(finished_at=timezone.now())


def resume_abandoned() -> None:
    """A worker's job: finishes what a crash or a busy database interrupted."""
    unfinished = Erasure.objects.filter(finished_at=None, started_at__lt=timezone.now() - ABANDONED_AFTER)
    if users := list(unfinished.values_list("pk", flat=True)):
        erase_users(users, Actor(Channel.WORKER))
