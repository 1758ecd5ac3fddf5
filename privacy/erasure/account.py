"""Art. 17. Every way to delete a user comes here."""

from collections.abc import Callable, Collection, Iterator
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.core.cache import cache
from django.db import transaction
from django.db.models import FileField
from django.utils import timezone

from accounts.models import BrowserSession, Installation, User
from privacy.audit import Action, Actor
from privacy.checks import keys_to_user
from privacy.erasure import ledger
from privacy.erasure.scrub import scrub
from privacy.errors import PrivacyError
from privacy.export.queue import discard_files
from privacy.models import Door, Erasure, SubjectRequest
from privacy.registry import Personal, personal_rules
from streams import actions as streams
from streams.events import access_changed
from streams.models import StreamSession

ROWS_AT_ONCE = 500
ABANDONED_AFTER = timedelta(minutes=10)


def preview(user: UUID) -> dict[str, int]:
    """How many rows of each kind are about the user."""
    return {rule.name: count for rule in personal_rules() if (count := rule.rows(user).count())}


def check_erasable(user: User, door: Door, *, last_admin: bool = False) -> None:
    if user.legal_hold:
        raise PrivacyError("This account is under a legal hold, and cannot be erased until that is lifted.")
    if user.being_erased:
        return
    if user.restricted and door != Door.SETTINGS:  # they may have asked for this in place of an erasure
        raise PrivacyError("This account is restricted, so until that is lifted only its owner can erase it.")
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if not last_admin and list(admins.values_list("pk", flat=True)[:2]) == [user.pk]:
        raise PrivacyError("This is the last administrator, so another has to be appointed first.")


def erase_user(user: UUID, actor: Actor, *, last_admin: bool = False) -> Erasure:
    """Returns the receipt. If it is interrupted, it can be run again, and a worker will do so."""
    erase_users([user], actor, last_admin=last_admin)
    return Erasure.objects.get(pk=user)


def erase_users(users: Collection[UUID], actor: Actor, *, last_admin: bool = False) -> None:
    """Each step is taken for all before the next, and one user's failure holds up nobody else."""
    ledger.write()  # so that nothing begins which could not be recorded
    failures: list[PrivacyError] = []
    begun = _for_each(users, partial(_begin, actor=actor, last_admin=last_admin), failures)
    ledger.write()
    if removed := _for_each(begun, _remove, failures):
        _clear_traces()
        Erasure.objects.filter(pk__in=removed).update(finished_at=timezone.now())
    if failures:
        raise (
            failures[0]
            if len(users) == 1
            else PrivacyError(f"Erased {len(removed)} of {len(users)}. {failures[0]}")
        )


def _for_each(
    users: Collection[UUID], step: Callable[[UUID], None], failures: list[PrivacyError]
) -> list[UUID]:
    done = []
    for user in users:
        try:
            step(user)
            done.append(user)
        except PrivacyError as error:
            failures.append(error)
        except OSError as error:
            failures.append(
                PrivacyError(f"The erasure is not complete: a file is in the way ({error.strerror}).")
            )
    return done


@transaction.atomic
def _begin(pk: UUID, actor: Actor, *, last_admin: bool) -> None:
    """Ends the user's access. Every action locks and rechecks its user, so none slips in after this."""
    Installation.objects.select_for_update().first()  # or two administrators could erase each other
    user = User.objects.select_for_update(no_key=True).filter(pk=pk).first()
    if user is None:
        Erasure.objects.get_or_create(user_id=pk)
        return
    check_erasable(user, actor.door, last_admin=last_admin)
    _answer_requests(user, actor)
    if not Erasure.objects.filter(pk=pk, finished_at=None).exists():
        Erasure.objects.update_or_create(user_id=pk, defaults={"counts": preview(pk), "finished_at": None})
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
    if not answered and actor.door == Door.SETTINGS:
        SubjectRequest.objects.create(**request, answered_on=timezone.localdate())


def _remove(user: UUID) -> None:
    for live in StreamSession.objects.unfinished().filter(user=user):
        streams.fence(StreamSession.objects.filter(pk=live.pk))
    for rule in sorted(personal_rules(), key=lambda rule: rule.model is User):
        _delete_files(rule, user)
        rule.erase(user) if rule.erase else _delete_rows(rule, user)
    discard_files(user)
    if left := ", ".join(leftovers(user)):
        raise PrivacyError(f"The erasure is not complete, so run it again. Still there: {left}.")


def _clear_traces() -> None:
    cache.clear()  # it holds only short-lived counters, some under a hash of a user's name
    try:
        scrub()
    except PrivacyError as error:
        raise PrivacyError(f"{error} A worker tries again later; `repeat_erasures` does so now.") from None


def _delete_files(rule: Personal, user: UUID) -> None:
    """Before the rows that name them, or a crash would leave files that nothing leads to."""
    for field in rule.model._meta.concrete_fields:
        if isinstance(field, FileField):
            for name in filter(None, rule.rows(user).values_list(field.name, flat=True)):
                field.storage.delete(name)
                if field.storage.exists(name):
                    raise PrivacyError(f"The erasure is not complete: the file {name} could not be deleted.")


def _delete_rows(rule: Personal, user: UUID) -> None:
    while keys := list(rule.rows(user).values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        rule.model._base_manager.filter(pk__in=keys).delete()


def leftovers(user: UUID) -> Iterator[str]:
    for rule in personal_rules():
        keyed = (rule.model._base_manager.filter(**{key.name: user}) for key in keys_to_user(rule.model))
        if any(rows.exists() for rows in (rule.rows(user), *keyed)):
            yield rule.name


def resume_abandoned() -> None:
    """A worker's job: finishes what a crash or a busy database interrupted."""
    unfinished = Erasure.objects.filter(finished_at=None, started_at__lt=timezone.now() - ABANDONED_AFTER)
    if users := list(unfinished.values_list("pk", flat=True)):
        erase_users(users, Actor(Door.WORKER))
