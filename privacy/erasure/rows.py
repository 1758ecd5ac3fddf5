"""A user's rows and files, as the registry finds them."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import FileField

from plumbing.database import delete_in_turns, taking_turns
from plumbing.privacy_registry import Personal, Stage, keys_to_user, personal_rules
from privacy.errors import PrivacyError


def preview(user: UUID) -> dict[str, int]:
    """How many rows of each kind are about the user."""
    return {rule.name: count for rule in personal_rules() if (count := rule.rows(user).count())}


def remove(user: UUID) -> None:
    _apply(personal_rules(), user)
    if left := ", ".join(_leftovers(user)):
        raise PrivacyError(f"The erasure is not complete, so run it again. Still there: {left}.")


def remove_first_stage(user: UUID) -> None:
    _apply([rule for rule in personal_rules() if rule.stage == Stage.REQUESTS], user)


def _apply(rules: list[Personal], user: UUID) -> None:
    """All files go first, since a cascade may take the rows that name them ahead of their own rule."""
    for rule in rules:
        if not rule.erase:
            _delete_files(rule, user)
    for rule in taking_turns(rules):
        if rule.erase:
            rule.erase(user)
        else:
            delete_in_turns(rule.rows(user), rule.rows_per_fetch)


def _delete_files(rule: Personal, user: UUID) -> None:
    """Before the rows that name them, or a crash would leave files that nothing leads to."""
    for field in rule.model._meta.concrete_fields:
        if isinstance(field, FileField):
            for name in filter(None, rule.rows(user).values_list(field.name, flat=True)):
                field.storage.delete(name)
                if field.storage.exists(name):
                    raise PrivacyError(f"The erasure is not complete: the file {name} could not be deleted.")


def _leftovers(user: UUID) -> Iterator[str]:
    for rule in personal_rules():
        keyed = (rule.model._base_manager.filter(**{key.name: user}) for key in keys_to_user(rule.model))
        if any(rows.exists() for rows in (rule.rows(user), *keyed)):
            yield rule.name
