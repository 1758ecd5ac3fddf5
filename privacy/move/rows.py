"""A row as one line of JSON, and back. Django's serialisers would round times to milliseconds."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

import msgspec
from django.db.models import Field, JSONField, Model, TextField, Value
from django.db.models.functions import Cast

from plumbing.privacy_registry import ROWS_PER_FETCH, Rule
from privacy.errors import PrivacyError
from privacy.move import archive


def moving_fields(rule: Rule) -> list["Field[Any, Any]"]:
    fields = rule.model._meta.concrete_fields
    return [field for field in fields if not field.generated and field.name not in rule.fields_behind]


@contextlib.contextmanager
def encoded(rule: Rule) -> Iterator[Iterator[bytes]]:
    """Gives the table's lines, and closes their cursor however the caller ends."""
    # JSON travels as its text, which keeps its null apart from SQL's.
    columns = [
        Cast(field.name, TextField()) if isinstance(field, JSONField) else field.attname
        for field in moving_fields(rule)
    ]
    rows: Any = rule.model._base_manager.order_by().values_list(*columns).iterator(ROWS_PER_FETCH)
    with contextlib.closing(rows):
        yield (_line(rule.model, row) for row in rows)


def _line(model: type[Model], row: tuple[Any, ...]) -> bytes:
    line = msgspec.json.encode(row) + b"\n"
    if len(line) > archive.LINE_BYTES:
        raise PrivacyError(f"A row of {model._meta.label} is over {archive.LINE_BYTES:,} bytes long.")
    return line


def decode(line: bytes, fields: list["Field[Any, Any]"]) -> dict["Field[Any, Any]", Any]:
    values = msgspec.json.decode(line, type=list[str | int | float | bool | None])
    return {field: _value(field, value) for field, value in zip(fields, values, strict=True)}


def _value(field: "Field[Any, Any]", value: Any) -> Any:
    if value is None:
        return None
    if isinstance(field, JSONField):
        return Value(None, JSONField()) if value == "null" else json.loads(value)
    return field.to_python(value)
