"""Every model has one rule here: what export, erasure and an instance move do with it.

An app adds its own in a module named `privacy_rules`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db.models import Model


@dataclass(frozen=True, kw_only=True)
class Rule:
    model: type[Model]
    stays_behind: str = ""  # why an instance move leaves its rows out, if it does


@dataclass(frozen=True, kw_only=True)
class Impersonal(Rule):
    reason: str  # why it holds nothing about a person


@dataclass(frozen=True, kw_only=True)
class Personal(Rule):
    holds: str  # in words that the person can follow
    subject: str  # the lookup from a row to the user whom it is about
    exported: tuple[str, ...]
    withheld: Mapping[str, str] = field(default_factory=dict)  # each other field, with the reason


registry: dict[type[Model], Rule] = {}


def register(*rules: Rule) -> None:
    for rule in rules:
        if registry.setdefault(rule.model, rule) is not rule:
            raise ValueError(f"{rule.model._meta.label} has a privacy rule already.")
