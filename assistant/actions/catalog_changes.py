"""When what is on offer changes, open pages load it again, and approvals that it outdates are withdrawn.

These receive signals, since the admin, single sign-on and the commands all change models and groups.
"""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import Model, Q
from django.db.models.signals import m2m_changed, post_delete, post_save

from accounts.models import User
from assistant.actions import approvals
from assistant.models import Budget, ChatModel, Defaults, Endpoint, SavedAssistant
from streams.events import send_event


def connect() -> None:
    for model in (ChatModel, Defaults, Endpoint, Group):
        watch(model)
    for signal in (post_save, post_delete):
        signal.connect(_budget_changed, Budget)
        signal.connect(_assistant_changed, SavedAssistant)
    for groups in (ChatModel.groups, User.groups):
        m2m_changed.connect(_groups_changed, groups.through)


def watch(model: type[Model]) -> None:
    """For a model whose rows decide what anyone is offered."""
    post_save.connect(_for_everyone, model)
    post_delete.connect(_for_everyone, model)


def _for_everyone(**_: Any) -> None:
    _announce(Q())


def _groups_changed(action: str, pk_set: set[Any] | None, **_: Any) -> None:
    """Single sign-on adds a user to their groups at every sign-in, which mostly changes nothing."""
    if action == "post_clear" or (action.startswith("post_") and pk_set):
        _announce(Q())


def _budget_changed(instance: Budget, **_: Any) -> None:
    _announce(Q(pk=instance.user_id))


def _assistant_changed(instance: SavedAssistant, **_: Any) -> None:
    assistants_changed(instance.owner_id)


def assistants_changed(owner: UUID) -> None:
    _announce(Q(pk=owner) | Q(groups__user=owner))


def _announce(whom: Q) -> None:
    users = set(User.objects.filter(whom, is_active=True).values_list("pk", flat=True))
    send_event(users, "models.changed", conversation=None)
    transaction.on_commit(partial(approvals.withdraw_outdated, users), robust=True)
