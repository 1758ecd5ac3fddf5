"""Changes to preferences and assistants, for the API and the settings pages alike."""

from typing import Any
from uuid import UUID

from django.contrib.auth.models import Group
from django.db import transaction
from django.utils.translation import gettext as _

from accounts import restriction
from accounts.models import User
from assistant import catalog
from assistant.catalog.assistants import own_assistant
from assistant.models import Preferences, SavedAssistant
from conversations import access
from conversations.actions import Preserved
from conversations.sources import records
from plumbing.errors import Invalid

ASSISTANTS = 100  # for each owner
NAME_CHARACTERS = 100


@transaction.atomic
def update_preferences(user: User, **changes: Any) -> Preferences:
    _begin(user)
    preferences = Preferences.of(user.pk)
    if changes.get("instructions") and not preferences.instructions:
        records.retire(user.pk)
    _save(user, preferences, changes)
    return preferences


@transaction.atomic
def create_assistant(user: User, **fields: Any) -> SavedAssistant:
    _begin(user)
    if user.saved_assistants.count() >= ASSISTANTS:
        raise Invalid(_("You can save %(most)d assistants. Delete one first.") % {"most": ASSISTANTS})
    return SavedAssistant.objects.create(owner=user, **_as_stored(user, fields))


@transaction.atomic
def update_assistant(user: User, assistant: UUID, **changes: Any) -> SavedAssistant:
    _begin(user)
    saved = own_assistant(user.pk, assistant)
    _save(user, saved, _as_stored(user, changes))
    return saved


@transaction.atomic
def delete_assistant(user: User, assistant: UUID) -> None:
    _begin(user)
    saved = own_assistant(user.pk, assistant)
    if user.legal_hold:
        raise Preserved(_("This assistant cannot be deleted: a legal hold keeps it."))
    saved.delete()


def _begin(user: User) -> None:
    access.lock_user(user)
    user.refresh_from_db(fields=[restriction.FIELD, "legal_hold"])  # as they are now that we hold the lock
    access.require_unrestricted(user)


def _save(user: User, row: Preferences | SavedAssistant, changes: dict[str, Any]) -> None:
    """A legal hold keeps the user's words, and leaves their choices free."""
    for field, new in changes.items():
        old = getattr(row, field)
        if user.legal_hold and field in ("name", "instructions") and old and old.split() != new.split():
            raise Preserved(_("What you wrote here cannot be replaced: a legal hold keeps it."))
        setattr(row, field, new)
    row.save()


def _as_stored(user: User, fields: dict[str, Any]) -> dict[str, Any]:
    stored = dict(fields)
    if "name" in fields:
        stored["name"] = " ".join(fields["name"].split())
    if "model" in fields:
        stored["model"] = _reference(user, fields["model"]) if fields["model"] else ""
    if "group" in fields:
        stored["group"] = _group(user, fields["group"]) if fields["group"] else None
    return stored


def _reference(user: User, model: str) -> str:
    if chosen := catalog.named(model, catalog.models_for(user.pk)):
        return chosen.reference
    raise Invalid(_("This model is not on offer to you. Pick another."), field="model")


def _group(user: User, name: str) -> Group:
    if group := user.groups.filter(name=name).first():
        return group
    raise Invalid(_("You are in no group with that name."), field="group")
