"""A new password or a deactivation ends all access that was given before it."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone

from accounts import counters
from accounts.models import BrowserSession, Invitation, User


@receiver(pre_save, sender=User)
def end_access_on_new_password(instance: User, update_fields: Collection[str] | None, **_: Any) -> None:
    """Django's and allauth's own pages and commands set passwords too, and all of them end in `User.save`."""
    if "password" not in (update_fields or ()):  # a new user has none
        return
    stored = User.objects.get(pk=instance.pk)
    if _has_new_password(instance, stored):
        end_access(instance)
        counters.lift_lockout(stored)


def _has_new_password(user: User, stored: User) -> bool:
    """Not when a sign-in only hashes the same password afresh. Django clears `_password` then."""
    was_set = user._password is not None  # type: ignore[attr-defined]
    return user.password != stored.password and (was_set or not user.has_usable_password())


def end_access(user: User) -> None:
    """Open sockets and event streams find their token or session gone at their next check."""
    user.access_ended_at = now = timezone.now()
    User.objects.filter(pk=user.pk).update(access_ended_at=now)  # signed links depend on it
    user.tokens.all().delete()
    BrowserSession.objects.filter(user=user).delete()
    # Housekeeping deletes them, unless a legal hold keeps them.
    Invitation.objects.filter(inviter=user, expires_at__gt=now).update(expires_at=now)
