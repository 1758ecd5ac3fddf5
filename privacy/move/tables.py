"""Fills a database's tables from an archive."""

import contextlib
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, connection
from django.db.models import DateField, Field, Model, TimeField

from plumbing.privacy_registry import registry
from privacy.errors import PrivacyError
from privacy.move import rows
from privacy.move.archive import Damaged, Reader, Table
from privacy.progress import OnProgress, Progress

ROWS_PER_INSERT = 500
BYTES_PER_INSERT = 2 * 2**20

MALFORMED = (msgspec.DecodeError, KeyError, ValidationError, ValueError, TypeError, OverflowError)


class Loader:
    def __init__(self, archive: Reader, on_progress: OnProgress) -> None:
        self._archive = archive
        self._progress = Progress(sum(table.rows for table in archive.manifest.tables), on_progress)
        self._natural_keys = {
            model._meta.label_lower: rule.matched_by for model, rule in registry.items() if rule.matched_by
        }
        self._new_ids: dict[Any, dict[Any, Any]] = {}  # of matched rows, by model and old id

    def load(self, tables: dict[type[Model], Table]) -> None:
        for model in self._matched_first(tables):
            with _explained(tables[model]):
                self._load_table(model, tables[model])
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
                cursor.execute(statement)

    def _matched_first(self, tables: dict[type[Model], Table]) -> Iterable[type[Model]]:
        """No other order matters, since keys are checked at the end."""
        matched = [model for model, table in tables.items() if table.model in self._natural_keys]
        needs = {model: [other for other in matched if _refers(model, other)] for model in tables}
        return TopologicalSorter(needs).static_order()

    def _load_table(self, model: type[Model], table: Table) -> None:
        fields = _fields(model, table)
        before = self._progress.done
        for lines in _batches(self._archive.lines(table.entry)):
            batch = [self._with_new_ids(rows.decode(line, fields)) for line in lines]
            if natural_key := self._natural_keys.get(table.model):
                self._match(model, natural_key, batch)
            else:
                model._base_manager.bulk_create(model(**row) for row in batch)
            self._progress.advance(len(batch))
        if (count := self._progress.done - before) != table.rows:
            raise Damaged(f"{table.entry!r} has {count} rows instead of {table.rows}")

    def _with_new_ids(self, row: dict["Field[Any, Any]", Any]) -> dict[str, Any]:
        for field, value in row.items():
            if value is not None and field.related_model in self._new_ids:
                row[field] = self._new_ids[field.related_model][value]
        return {field.attname: value for field, value in row.items()}

    def _match(self, model: type[Model], natural_key: tuple[str, ...], batch: list[dict[str, Any]]) -> None:
        names = [field.attname for field in model._meta.concrete_fields if field.name in natural_key]
        for row in batch:
            key = {name: row[name] for name in names}
            old_id = row.pop(model._meta.pk.attname)
            ours, _ = model._base_manager.update_or_create(row, **key)
            self._new_ids.setdefault(model, {})[old_id] = ours.pk


def _refers(model: type[Model], other: type[Model]) -> bool:
    return model is not other and any(field.related_model is other for field in model._meta.concrete_fields)


def _fields(model: type[Model], table: Table) -> list["Field[Any, Any]"]:
    fields = {field.name: field for field in model._meta.concrete_fields}
    for field in fields.values():
        if isinstance(field, DateField | TimeField):
            field.auto_now = field.auto_now_add = False  # on the migrations' copy of the model
    return [fields[column] for column in table.columns]


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if len(batch) == ROWS_PER_INSERT or size >= BYTES_PER_INSERT:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextlib.contextmanager
def _explained(table: Table) -> Iterator[None]:
    try:
        yield
    except DataError as error:  # SQLite stores what PostgreSQL does not, such as a text past its length
        reason = str(error).partition("\n")[0].rstrip(".")
        raise PrivacyError(f"This database refuses a row of {table.model}: {reason}.") from None
    except MALFORMED:
        raise Damaged(f"{table.entry!r} does not fit its table") from None
