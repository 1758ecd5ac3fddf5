"""Every way to give or take a permission: flags, groups and single permissions, from either side."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.contrib.auth.models import Group, Permission
from django.db.models import Model, QuerySet
from django.db.models.signals import m2m_changed, post_save, pre_save
from django.dispatch import receiver

from accounts.models import User
from privacy.audit import Action
from privacy.auditing.acting import current_actor, current_route
from privacy.models import Channel

FLAGS = ("is_staff", "is_superuser")
RELATIONS: dict[Any, Any] = {
    each.through: each.field for each in (User.groups, User.user_permissions, Group.permissions)
}


def _record(given: bool, subject: UUID | None, **detail: object) -> None:
    if actor := current_actor():
        route = {"route": current_route()} if actor.channel == Channel.WORKER else {}
        actor.record(Action.GRANT if given else Action.REVOKE, subject, **detail, **route)


@receiver(pre_save, sender=User)
def compare_flags(instance: Any, update_fields: Collection[str] | None, **_: Any) -> None:
    saved = [flag for flag in FLAGS if update_fields is None or flag in update_fields]
    before = User.objects.filter(pk=instance.pk).values(*saved).first() if saved else None
    instance._changed_flags = [
        each for each in saved if getattr(instance, each) != bool(before and before[each])
    ]


@receiver(post_save, sender=User)
def record_flags(instance: Any, **_: Any) -> None:
    for given in (True, False):
        if flags := [flag for flag in instance._changed_flags if getattr(instance, flag) == given]:
            _record(given, instance.pk, flags=flags)


def record_relation(
    sender: Any, instance: Model, action: str, reverse: bool, model: Any, pk_set: Any, **_: Any
) -> None:
    if action not in ("post_add", "pre_remove", "pre_clear"):
        return
    field = RELATIONS[sender]
    others = model.objects.filter(**{field.name if reverse else field.related_query_name(): instance})
    if action != "pre_clear":
        others = others.filter(pk__in=pk_set)
    if reverse:
        for holder in others:
            _record_held(action == "post_add", holder, field.related_model.objects.filter(pk=instance.pk))
    elif others:
        _record_held(action == "post_add", instance, others)


def _record_held(given: bool, holder: Model, held: QuerySet[Any]) -> None:
    """A group's name is words, so its number is recorded, with what the group allows at this moment."""
    if isinstance(holder, Group):
        _record(given, None, group=holder.pk, permissions=_codes(held))
    elif held.model is Permission:
        _record(given, holder.pk, permissions=_codes(held))
    else:
        for group in held:
            _record(given, holder.pk, group=group.pk, permissions=_codes(group.permissions.all()))


def _codes(permissions: QuerySet[Permission]) -> list[str]:
    return sorted(".".join(each) for each in permissions.values_list("content_type__app_label", "codename"))


for through in RELATIONS:
    m2m_changed.connect(record_relation, sender=through)
