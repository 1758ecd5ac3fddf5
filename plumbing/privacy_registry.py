"""Every model has one rule here: what export, erasure and an instance move do with it.

An app adds its own in a module named `privacy_rules`.
"""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import Field, Model, Q, QuerySet

Row = dict[str, Any]
ROWS_PER_FETCH = 100


@dataclass(frozen=True, kw_only=True)
class Rule:
    model: type[Model]

    # An instance move carries every row with its files, except as these say.
    stays_behind: str = ""  # why it leaves the rows out, if it does
    fields_behind: tuple[str, ...] = ()  # fields that mean nothing in another installation
    matched_by: tuple[str, ...] = ()  # the natural key of rows that a new installation has already
    on_arrival: Callable[[], str] = lambda: ""  # the last step of an import; it may tell the operator


@dataclass(frozen=True, kw_only=True)
class Impersonal(Rule):
    reason: str  # why it holds nothing about a person


@dataclass(frozen=True, kw_only=True)
class Personal(Rule):
    name: str  # of its file in an export, and of its count in a receipt
    holds: str  # in words that the person can follow

    subject: str  # the lookup from a row to the user whom it is about
    also: Callable[[UUID], Q] = lambda _: Q()  # further rows that are about them

    exported: tuple[str, ...]
    withheld: Mapping[str, str] = field(default_factory=dict)  # each other field, with the reason
    related: tuple[str, ...] = ()  # lookups that explain a key, exported beside it
    exported_as: Mapping[str, str] = field(default_factory=dict)  # a renamed field keeps its key
    present: Callable[[Row, UUID], Row] = lambda row, _: row  # the last word on an exported row
    rows_per_fetch: int = ROWS_PER_FETCH  # fewer where one row can be megabytes

    # Erasure deletes the rows with their files, or else leaves both to `erase`, which may only unlink them.
    erase: Callable[[UUID], None] | None = None
    erasure: str = "Deleted."
    other_keys: tuple[str, ...] = ()  # keys to the user, besides `subject`, that `erase` clears

    def rows(self, user: UUID) -> QuerySet[Any]:
        return self.model._base_manager.filter(Q(**{self.subject: user}) | self.also(user))

    def export(self, user: UUID, *ordering: str) -> Generator[Row, None, None]:
        rows = self.rows(user).order_by(*ordering).values(*self.exported, *self.related)
        for row in rows.iterator(self.rows_per_fetch):
            yield self.present({self.exported_as.get(name, name): value for name, value in row.items()}, user)

    @property
    def export_keys(self) -> list[str]:
        return [self.exported_as.get(name, name) for name in (*self.exported, *self.related)]


registry: dict[type[Model], Rule] = {}


def register(*rules: Rule) -> None:
    for rule in rules:
        if registry.setdefault(rule.model, rule) is not rule:
            raise ValueError(f"{rule.model._meta.label} has a privacy rule already.")


def personal_rules() -> list[Personal]:
    return [rule for rule in registry.values() if isinstance(rule, Personal)]


def keys_to_user(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if field.related_model is get_user_model()]
