"""Refuses to start while any data could slip past export, erasure or a case."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.core.checks import Error
from django.db.models import Model

from plumbing.privacy_registry import Personal, Rule, keys_to_user, registry


def check_registry(**_: Any) -> list[Error]:
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    return [error for model in models for error in check_model(model, registry.get(model))]


def check_model(model: type[Model], rule: Rule | None) -> Iterator[Error]:
    if rule is None:
        hint = "Register a Personal or an Impersonal rule for it in a `privacy_rules` module."
        yield Error("This model has no privacy rule.", hint, model, "privacy.E001")
        return
    covered = set()
    if isinstance(rule, Personal):
        covered = {rule.subject, *(rule.other_keys if rule.erase else ())}
        yield from _check_fields(model, rule)
        yield from _check_search(model, rule)
    for key in keys_to_user(model):
        if key.name not in covered:
            yield Error(
                f"Erasure does not cover the key to the user in {key.name!r}.", None, model, "privacy.E003"
            )


def _check_fields(model: type[Model], rule: Personal) -> Iterator[Error]:
    fields = {field.name for field in model._meta.concrete_fields}
    classified = {*rule.exported, *(name for name, reason in rule.withheld.items() if reason)}
    for name in sorted(fields - classified):
        yield Error(
            f"The field {name!r} is neither exported nor withheld with a reason.", None, model, "privacy.E002"
        )
    searched = {name for name in rule.searched if not hasattr(model, name)}  # a property will do
    for name in sorted({*classified, *searched, *rule.not_searched} - fields):
        yield Error(f"The privacy rule names {name!r}, which is not a field.", None, model, "privacy.E004")


def _check_search(model: type[Model], rule: Personal) -> Iterator[Error]:
    hint = "Add it to the rule's `searched`, or to `not_searched` with a reason."
    for name in rule.text_fields:
        if name not in rule.searched_fields and not rule.not_searched.get(name):
            yield Error(f"A case neither searches nor skips {name!r}.", hint, model, "privacy.E005")
