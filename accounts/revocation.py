"""A new password or a deactivation ends all access that was given before it."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone

from accounts import counters
from accounts.models import BrowserSession, Invitation, Token, User
from plumbing.journal.decisions import decision
from plumbing.journal.sync import already_recorded


@receiver(pre_save, sender=User)
def end_access_on_new_password(instance: User, update_fields: Collection[str] | None, **_: Any) -> None:
    """Django's and allauth's own pages and commands set passwords too, and all of them end in `User.save`."""
    if "password" not in (update_fields or ()):  # a new user has none
        return
    stored = User.objects.get(pk=instance.pk)
    if _has_new_password(instance, stored):
        password_changed.record(user=instance.pk)
        end_access(instance)
        counters.lift_lockout(stored)


def _has_new_password(user: User, stored: User) -> bool:
    """Not when a sign-in only hashes the same password afresh. Django clears `_password` then."""
    was_set = user._password is not None  # type: ignore[attr-defined]
    return user.password != stored.password and (was_set or not user.has_usable_password())


@decision("password_changed")
def password_changed(user: UUID) -> None:
    """The journal does not know the new one, so there is none until it is reset."""
    User.objects.filter(pk=user).update(password=make_password(None))


@transaction.atomic
def end_access(user: User) -> None:
    """Open sockets and event streams find their token or session gone at their next check."""
    user.access_ended_at = now = timezone.now()
    with already_recorded():
        _end_access(user.pk, now)
    access_ended.record(user=user.pk, at=now)


def _end_access(user: UUID, at: datetime) -> None:
    User.objects.filter(pk=user).update(access_ended_at=at)  # signed links depend on it
    Token.objects.filter(user=user).delete()
    BrowserSession.objects.filter(user=user).delete()
    # Housekeeping deletes them, unless a legal hold keeps them.
    Invitation.objects.filter(inviter=user, expires_at__gt=at).update(expires_at=at)


access_ended = decision("access_ended")(_end_access)
