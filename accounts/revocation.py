"""A new password or a deactivation ends all access that was given before it."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils import timezone

from accounts import counters
from accounts.models import BrowserSession, Invitation, User


@receiver(pre_save, sender=User)
def end_access_on_change(instance: User, update_fields: Collection[str] | None, **_: Any) -> None:
    """Every page and command ends in `User.save`, Django's own too, and that holds the user's lock."""
    saved = set(update_fields or ())  # a new user has none
    if not saved & {"password", "is_active"}:
        return
    stored = User.objects.get(pk=instance.pk)
    new_password = "password" in saved and _has_new_password(instance, stored)
    # Reactivation counts too: a bulk update, or version 0.1.0, may have deactivated them and ended nothing.
    switched = "is_active" in saved and instance.is_active != stored.is_active
    if new_password or switched:
        _end_access(instance)
    if new_password:
        counters.lift_lockout(stored)


def _has_new_password(user: User, stored: User) -> bool:
    """Not when a sign-in only hashes the same password afresh. Django clears `_password` then."""
    was_set = user._password is not None  # type: ignore[attr-defined]
    return user.password != stored.password and (was_set or not user.has_usable_password())


def _end_access(user: User) -> None:
    """Open sockets and event streams find their token or session gone at their next check."""
    user.access_ended_at = now = timezone.now()
    User.objects.filter(pk=user.pk).update(access_ended_at=now)  # signed links depend on it
    user.tokens.all().delete()
    BrowserSession.objects.filter(user=user).delete()
    # Housekeeping deletes them, unless a legal hold keeps them.
    Invitation.objects.filter(inviter=user, expires_at__gt=now).update(expires_at=now)
