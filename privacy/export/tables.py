"""The small things in an export, which a person can take in as tables."""

from collections.abc import Iterator
from itertools import islice
from typing import Any
from uuid import UUID

from django.db.models import DateField, UUIDField

from plumbing.privacy_registry import Column, Personal, Row, personal_rules
from plumbing.readable import label_for, render_value

ROWS_SHOWN = 200


def tables(user: UUID, counts: dict[str, int]) -> Iterator[dict[str, Any]]:
    for rule in reversed(personal_rules()):  # the account first
        if counts[rule.name] and (columns := _columns(rule)):
            rows = islice(rule.export(user, *_latest_first(rule)), ROWS_SHOWN)
            cells = [{heading: _cell(rule, row, each) for heading, each in columns.items()} for row in rows]
            yield {"rule": rule, "count": counts[rule.name], "rows": cells}


def _exported_fields(rule: Personal) -> list[Any]:
    return [field for field in rule.model._meta.concrete_fields if field.name in rule.exported]


def _columns(rule: Personal) -> dict[str, Column]:
    """For a rule that names none: every field but the ids, which mean nothing to a person."""
    if rule.columns is not None:
        return dict(rule.columns)
    return {
        label_for(str(field.verbose_name)): field.name
        for field in _exported_fields(rule)
        if not (field.is_relation or field.primary_key or isinstance(field, UUIDField))
    }


def _latest_first(rule: Personal) -> list[str]:
    return [f"-{field.name}" for field in _exported_fields(rule) if isinstance(field, DateField)][:1]


def _cell(rule: Personal, row: Row, column: Column) -> str:
    if callable(column):
        return render_value(column(row))
    value = row[rule.exported_as.get(column, column)]
    choices = (field.flatchoices for field in _exported_fields(rule) if field.name == column)
    return render_value(next((str(label) for each, label in next(choices, ()) if each == value), value))
