"""Decisions that are plain changes to rows. Signals record them, so the admin's pages are covered too.

`QuerySet.update` sends no signal, so an action that uses it needs a decision of its own.
"""

import hashlib
import secrets
from collections.abc import Callable, Collection, Mapping
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import AutoField, Model, QuerySet
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_save

from plumbing.journal.decisions import decision
from plumbing.privacy_registry import registry

RANDOM_NUMBERS = range(10**6, 10**8)  # above those that a sequence gave; the audit trail shows eight digits


def record_deletions(*models: type[Model]) -> None:
    """What goes in a cascade follows from its cause."""
    for model in models:
        post_delete.connect(_note_deletion, sender=model)
        if isinstance(model._meta.pk, AutoField):
            pre_save.connect(_number_at_random, sender=model)


def _number_at_random(sender: type[Model], instance: Model, **_: Any) -> None:
    """A restore sets a sequence back, and its next number may be another row's in a newer backup."""
    while instance.pk is None:
        number = secrets.choice(RANDOM_NUMBERS)
        if not sender._base_manager.filter(pk=number).exists():
            instance.pk = number


def _note_deletion(sender: type[Model], instance: Model, origin: object, **_: Any) -> None:
    if isinstance(origin, sender) or (isinstance(origin, QuerySet) and origin.model is sender):
        _row_deleted.record(model=sender._meta.label_lower, row=_id_of(instance))


@decision("row_deleted")
def _row_deleted(model: str, row: str) -> None:
    _find(apps.get_model(model), row).delete()


def record_changes(
    model: type[Model],
    *switches: str,
    reset: Mapping[str, object] | None = None,
    emptied: Collection[str] = (),
    made_on_demand: bool = False,
) -> None:
    """A replay gives each of the `switches` its new value.

    The journal cannot hold a secret or a text. If one in `reset` was replaced, a replay gives it the value
    that is named there. One in `emptied` counts only if it was cleared.
    With `made_on_demand`, a missing row stands for the defaults, so a replay makes it.
    """
    blanks = dict(reset or {})
    names = [*switches, *blanks, *emptied]

    def compare(instance: Any, update_fields: Collection[str] | None, **_: Any) -> None:
        instance._decided = {}
        saved = [name for name in names if update_fields is None or name in update_fields]
        if not saved or (instance._state.adding and not made_on_demand):
            return
        before = model._base_manager.filter(pk=instance.pk).only(*saved).first() or model()
        for name in saved:
            old, new = before.serializable_value(name), instance.serializable_value(name)
            if old != new and (name in switches or (name in emptied and not new)):
                instance._decided[name] = new
            elif old != new and name in blanks and old != blanks[name]:
                instance._decided[name] = blanks[name]

    def note(instance: Any, **_: Any) -> None:
        if values := instance._decided:
            label = model._meta.label_lower
            _row_changed.record(model=label, row=str(instance.pk), values=values, make=made_on_demand)

    pre_save.connect(compare, sender=model, weak=False)
    post_save.connect(note, sender=model, weak=False)


@decision("row_changed")
def _row_changed(model: str, row: str, values: dict[str, Any], make: bool) -> None:
    table = apps.get_model(model)
    if table._base_manager.filter(pk=row).update(**values) or not make:
        return
    owner = table._meta.pk.related_model
    if owner is None or owner._base_manager.filter(pk=row).exists():
        table._base_manager.create(pk=row, **values)


def record_relations(*relations: Any) -> None:
    """For many-to-many fields, such as `User.groups`. Additions count, since they may reverse a removal."""
    for relation in relations:
        m2m_changed.connect(_relation_receiver(relation.field), sender=relation.through, weak=False)


def _relation_receiver(field: Any) -> Callable[..., None]:
    def note(instance: Model, action: str, reverse: bool, model: Any, pk_set: Any, **_: Any) -> None:
        if action == "pre_clear":
            ours, theirs = field.m2m_field_name(), field.m2m_reverse_field_name()
            ours, theirs = (theirs, ours) if reverse else (ours, theirs)
            pk_set = field.remote_field.through.objects.filter(**{ours: instance}).values(theirs)
        elif action not in ("post_add", "post_remove"):
            return
        for other in model._base_manager.filter(pk__in=pk_set):
            row, target = (other, instance) if reverse else (instance, other)
            _relation_changed.record(
                model=field.model._meta.label_lower,
                field=field.name,
                row=_id_of(row),
                target=_id_of(target),
                related=action == "post_add",
            )

    return note


@decision("relation_changed")
def _relation_changed(model: str, field: str, row: str, target: str, related: bool) -> None:
    for owner in _find(apps.get_model(model), row, surely=related):
        relation = getattr(owner, field)
        targets = _find(relation.model, target, surely=related)
        (relation.add if related else relation.remove)(*targets)


def _id_of(row: Any) -> str:
    """A number from a sequence may be another row's after a restore, so the name's hash goes along."""
    if isinstance(row.pk, UUID) or not hasattr(row, "natural_key"):
        return str(row.pk)
    return f"{row.pk}:{hashlib.sha256(repr(row.natural_key()).encode()).hexdigest()[:16]}"


def _find(model: type[Model], row: str, *, surely: bool = False) -> QuerySet[Any]:
    """A restore numbers permissions anew, so only the name counts for one of those.

    A group keeps its number, but its name may have passed to another. The number alone is enough to take
    away, but not to give.
    """
    pk, _, name = row.partition(":")
    is_renumbered = name and registry[model].matched_by
    rows = model._base_manager.all() if is_renumbered else model._base_manager.filter(pk=pk)
    if is_renumbered or (name and surely):
        named = [each.pk for each in rows.select_related() if _id_of(each).endswith(f":{name}")]
        return rows.filter(pk__in=named)
    return rows
