"""Art. 17. Every way to delete a user comes here.

An erasure closes the account and hides its data, at once. A job then removes the rows, and a scrub the bytes.
"""

from collections.abc import Callable, Collection
from datetime import timedelta
from functools import partial
from uuid import UUID

import structlog
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from accounts import restriction
from accounts.models import BrowserSession, Installation, User
from conversations.withdrawal import leave_shared
from plumbing.database import taking_turns
from plumbing.jobs.leased import leased
from plumbing.journal.chain import Journal, JournalError
from plumbing.journal.decisions import decision
from plumbing.journal.sync import already_recorded
from privacy.audit import Action, Actor
from privacy.erasure import rows
from privacy.erasure.scrub import request_scrub, scrub
from privacy.errors import PrivacyError
from privacy.models import Channel, Erasure, ErasureJob, SubjectRequest
from privacy.register import mark_answered
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession

logger = structlog.get_logger(__name__)

RETRY_AFTER = timedelta(minutes=10)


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


def open_requests(user: User) -> QuerySet[SubjectRequest]:
    """Those that an erasure does not answer. It leaves them without their person and their notes."""
    unanswered = SubjectRequest.objects.filter(user=user, answered_on=None)
    return unanswered.exclude(kind=SubjectRequest.Kind.ERASURE).order_by("received_on")


def erase_user(user: UUID, actor: Actor, *, last_admin: bool = False) -> Erasure:
    """Returns the receipt, once the bytes are gone. If it is interrupted, a worker goes on with it."""
    erase_users([user], actor, last_admin=last_admin)
    return Erasure.objects.get(pk=user)


def erase_users(
    users: Collection[UUID], actor: Actor, *, last_admin: bool = False, wait: bool = True
) -> None:
    """Each step is taken for all before the next, and one user's failure holds up nobody else.

    Without `wait`, it returns when the data is hidden and leaves the rest to a worker, as a page has to.
    """
    _require_journal()
    failures: list[str] = []
    begun = _for_each(users, partial(_begin, actor=actor, last_admin=last_admin), failures)
    done = _for_each(begun, _remove_here if wait else _hide, failures)
    if wait and done:
        try:
            scrub()
        except PrivacyError as error:
            raise PrivacyError(f"{error} A worker tries again later.") from None
    if failures:
        tally = f"Erased {len(done)} of {len(users)}. " if len(users) > 1 else ""
        raise PrivacyError(f"{tally}{failures[0]}")


def _require_journal() -> None:
    """So that nothing begins which could not be recorded."""
    try:
        Journal.configured().check_writable()
    except JournalError as error:
        raise PrivacyError(error.message) from None


def _for_each(users: Collection[UUID], step: Callable[[UUID], None], failures: list[str]) -> list[UUID]:
    """Returns those for whom the step worked."""
    done = []
    for user in taking_turns(users):
        try:
            step(user)
            done.append(user)
        except PrivacyError as error:
            failures.append(str(error))
        except OSError as error:
            failures.append(f"The erasure is not complete: a file is in the way ({error.strerror}).")
    return done


def _begin(pk: UUID, actor: Actor, *, last_admin: bool) -> None:
    """Ends the user's access. Every action locks and rechecks its user, so none slips in after this."""
    counts = rows.preview(pk)  # which takes too long to hold a lock for
    with transaction.atomic():
        Installation.objects.select_for_update().first()  # or two administrators could erase each other
        if user := User.objects.select_for_update(no_key=True).filter(pk=pk).first():
            check_erasable(user, actor.channel, last_admin=last_admin)
            _answer_requests(user, actor)
            if not Erasure.objects.filter(pk=pk, finished_at=None).exists():
                afresh = {"counts": counts, "finished_at": None, "scrub": None}
                Erasure.objects.update_or_create(user_id=pk, defaults=afresh)
                actor.record(Action.ERASE, pk, receipt=str(pk))
            _close(user)
        user_erased.record(user=pk)
        if not Erasure.objects.get_or_create(user_id=pk)[0].finished_at:
            ErasureJob.objects.get_or_create(erasure_id=pk)


def erase_again(user: UUID) -> None:
    """The rows go after the commit. Of someone who came and went after the backup, only the id is left."""
    if not User.objects.filter(pk=user).update(being_erased=True, is_active=False, legal_hold=False):
        Erasure.objects.get_or_create(user_id=user, defaults={"finished_at": timezone.now()})
        return
    afresh = {"counts": rows.preview(user), "finished_at": None, "scrub": None}
    Erasure.objects.update_or_create(user_id=user, defaults=afresh)
    _begin(user, Actor(Channel.WORKER), last_admin=True)
    transaction.on_commit(lambda: _remove_here(user), robust=True)  # if that fails, a worker goes on with it


user_erased = decision("user_erased")(erase_again)


def _close(user: User) -> None:
    """No page shows the name after this. Its key stays, so that a command still finds the account."""
    User.objects.filter(pk=user.pk).update(
        being_erased=True, is_active=False, password=make_password(None), username=f"(erased {user.pk})"
    )
    user.tokens.all().delete()
    BrowserSession.objects.filter(user=user).delete()
    access_changed()


def _answer_requests(user: User, actor: Actor) -> None:
    request = {"user": user, "kind": SubjectRequest.Kind.ERASURE}
    answered = mark_answered(SubjectRequest.objects.filter(**request))
    if not answered and actor.channel == Channel.SETTINGS:
        SubjectRequest.objects.create(**request, answered_on=timezone.localdate())


@already_recorded()
def _hide(user: UUID) -> None:
    """Sees to what the account's flag does not hide."""
    streams.fence(StreamSession.objects.filter(user=user))
    leave_shared(user)
    rows.remove_first_stage(user)


@already_recorded()
def _remove(user: UUID) -> None:
    _hide(user)
    rows.remove(user)
    with transaction.atomic():
        if ErasureJob.objects.filter(pk=user).delete()[0]:
            Erasure.objects.filter(pk=user).update(scrub=request_scrub())


def _try_later(jobs: QuerySet[ErasureJob]) -> None:
    """An erasure is never given up."""
    jobs.update(claim=None, attempts=0, lease_expires_at=Now() + RETRY_AFTER)


def _remove_here(user: UUID) -> None:
    """Workers leave it alone for a while. If one joins in after that, it does no harm."""
    _try_later(job := ErasureJob.objects.filter(pk=user))
    try:
        _remove(user)
    finally:
        job.update(lease_expires_at=None)


@leased(ErasureJob, give_up=_try_later)
def remove_account(job: ErasureJob, ours: QuerySet[ErasureJob]) -> None:
    failures: list[str] = []
    if not _for_each([job.pk], _remove, failures):
        logger.error("erasure_interrupted", receipt=str(job.pk), reason=failures[0])
        ours.update(problem=failures[0])
