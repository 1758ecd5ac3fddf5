"""Whatever is deleted in the admin. Django's own log of that goes when the administrator is erased."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import Model
from django.db.models.signals import pre_delete

from accounts.models import Token, User
from assistant.models import Budget
from conversations.models import Conversation
from plumbing.privacy_registry import Personal, registry
from privacy.audit import Action, Actor
from privacy.auditing.acting import current_actor, current_route


def watch_admin() -> None:
    """A user is erased, and a conversation's rows may go later, so their pages record for themselves."""
    deletable: set[type[Model]] = {*admin.site._registry, Token, Budget}
    for model in deletable - {User, Conversation}:
        pre_delete.connect(_note, sender=model)


def _note(sender: type[Model], instance: Model, origin: object, **_: Any) -> None:
    """Leaves out what merely follows from another deletion."""
    route, own_list = current_route(), f"admin:{sender._meta.app_label}_{sender._meta.model_name}_changelist"
    if (
        route.startswith("admin:")
        and (origin is instance or route == own_list)
        and (actor := current_actor())
    ):
        record_deletion(actor, instance, _people_in(instance))


def _people_in(row: Model) -> list[UUID]:
    if not isinstance(rule := registry.get(type(row)), Personal):
        return []
    return list(rule.model._base_manager.filter(pk=row.pk).values_list(rule.subject, flat=True))


def record_deletion(actor: Actor, row: Model, people: Iterable[UUID | None]) -> None:
    """A row whose id is its user's is recorded without it, or the entry would name them after an erasure."""
    subjects: set[UUID | None] = set(filter(None, people))
    ids = {} if row.pk in subjects else {"row": str(row.pk)}
    for subject in subjects or {None}:
        actor.record(Action.DELETE, subject, kind=row._meta.label_lower, **ids)
