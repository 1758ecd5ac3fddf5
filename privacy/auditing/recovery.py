"""What staff do that can open someone's account to them, and so all of that person's chats."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from accounts.models import User
from accounts.passwords.resets import link_made_by_staff
from accounts.two_factor import turned_off
from privacy.audit import Action
from privacy.auditing.acting import current_actor
from privacy.models import Channel

WAYS_IN = {"password": Action.SET_PASSWORD, "email": Action.SET_ADDRESS}


def _record(action: Action, user: User) -> None:
    if (actor := current_actor()) and actor.channel != Channel.WORKER:
        actor.record(action, user.pk)


@receiver(link_made_by_staff)
def record_reset_link(user: User, **_: Any) -> None:
    _record(Action.RESET_LINK, user)


@receiver(turned_off)
def record_two_factor_off(user: User, **_: Any) -> None:
    _record(Action.TWO_FACTOR_OFF, user)


@receiver(pre_save, sender=User)
def record_new_way_in(instance: User, update_fields: Collection[str] | None, **_: Any) -> None:
    saved = [name for name in WAYS_IN if update_fields is None or name in update_fields]
    before = User.objects.filter(pk=instance.pk).values(*saved).first() if saved else None
    for name, value in (before or {}).items():
        if getattr(instance, name) != value:
            _record(WAYS_IN[name], instance)
