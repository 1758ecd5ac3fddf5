"""Every model has one rule here: what export, erasure, a case, retention and a move do with it.

An app registers its own in a module named `privacy_rules`. The `privacy` app carries them out.
"""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum, auto
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db.models import CharField, Field, FileField, JSONField, Model, Q, QuerySet, TextField

Row = dict[str, Any]
# A field's name, then the keys and indexes down to a value in its JSON. For a key itself, `KEY` follows.
Path = tuple[Any, ...]
KEY = None
Column = str | Callable[[Row], object]  # a field's name, or a function of the exported row
ROWS_PER_FETCH = 100
NOT_PROSE = "It holds ids, codes or settings, and nothing that a person or a model wrote."


class Stage(IntEnum):
    """The order of an erasure. Deleting a row takes those that point to it, so their rules come first."""

    REQUESTS = auto()  # exports, and the few rows that staff's pages show; these go before the job begins
    CONVERSATIONS = auto()  # other people's messages have to be moved up, which a cascade would not do
    REPLY_LOGS = auto()  # deleting a message tells its readers, and needs its session for that
    OTHER_DATA = auto()
    ACCOUNT = auto()  # every other rule finds its rows through this one


def store_values(row: Model, values: Row) -> None:
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=list(values))


def store_without_files(row: Model, values: Row) -> None:
    """A file cannot be redacted, and no search would find it once its row has lost the name."""
    files = _files_of(row) if values else {}
    store_values(row, values | dict.fromkeys(files, ""))
    for file in files.values():
        file.storage.delete(file.name)


def delete_with_files(row: Model) -> None:
    """The row first, since another row may protect it."""
    files = _files_of(row)
    row.delete()
    for file in files.values():
        file.storage.delete(file.name)


def _files_of(row: Model) -> dict[str, Any]:
    names = (each.name for each in row._meta.concrete_fields if isinstance(each, FileField))
    return {name: file for name in names if (file := getattr(row, name))}


def emptying(*fields: str) -> Callable[[Model], None]:
    """An `erase_row` for a row that has to stay."""
    return lambda row: store_values(row, dict.fromkeys(fields, ""))


@dataclass(frozen=True)
class Retention:
    """For rows that expire. Without one, they stay until their user is erased."""

    statement: Callable[[], str]  # tells the person how long, in their export
    expire: Callable[[], None]  # deletes what is due, except for users under a hold or a restriction


@dataclass(frozen=True)
class ModelCalls:
    """A model that received a person's words, and when."""

    provider: str
    model: str
    host: str
    first: datetime
    last: datetime


@dataclass(frozen=True)
class Page:
    """A page of its own in an export, which the overview lists by date."""

    title: str
    date: datetime
    body: Generator[str, None, None]  # HTML, a piece at a time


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
    label: str = ""  # what staff see, if `name` would mean nothing to them

    subject: str  # the lookup from a row to the user whom it is about
    also: Callable[[UUID], Q] = lambda _: Q()  # further rows that are about them

    exported: tuple[str, ...]
    withheld: Mapping[str, str] = field(default_factory=dict)  # each other field, with the reason
    related: tuple[str, ...] = ()  # lookups that explain a key, exported beside it
    exported_as: Mapping[str, str] = field(default_factory=dict)  # a renamed field keeps its key
    present: Callable[[Row, UUID], Row] = lambda row, _: row  # the last word on an exported row
    rows_per_fetch: int = ROWS_PER_FETCH  # fewer where one row can be megabytes
    # Whether a stored export goes when a row is deleted or its text replaced. Not for rows that just expire.
    voids_export: bool = True

    # For people to read. By default the export has a table of the plain fields. With no columns it has none.
    columns: Mapping[str, Column] | None = None  # by heading
    # Takes the user, and the address of each of their files by its id. Gives a page a row, oldest first.
    pages: Callable[[UUID, Mapping[str, str]], Generator[Page, None, None]] | None = None

    # Erasure deletes the rows with their files, or else leaves both to `erase`, which may only unlink them.
    erase: Callable[[UUID], None] | None = None
    erasure: str = "Deleted."
    other_keys: tuple[str, ...] = ()  # keys to the user, besides `subject`, that `erase` clears
    stage: Stage = Stage.OTHER_DATA

    # Each exported text field is in one of these two. If both are empty, a case searches them all.
    searched: tuple[str, ...] = ()
    not_searched: Mapping[str, str] = field(default_factory=dict)  # with the reason
    part_of: str = ""  # a key to the row with which a case shows, redacts and erases this one
    is_text: Callable[[Path, str | int], bool] = lambda *_: True  # tells words from a program's codes in JSON
    for_case: Callable[[list[Any]], list[Any]] = list  # completes rows, or leaves out those not to be read
    redact_row: Callable[[Any, Row], None] = store_without_files  # gets the row, and its new values
    erase_row: Callable[[Any], None] = delete_with_files

    retention: Retention | None = None
    recipients: Callable[[UUID], Iterable[ModelCalls | str]] = lambda _: ()  # a sentence, if not a model

    def __str__(self) -> str:
        return self.label or self.name.replace("_", " ").capitalize()

    def rows(self, user: UUID) -> QuerySet[Any]:
        return self.model._base_manager.filter(Q(**{self.subject: user}) | self.also(user))

    def export(self, user: UUID, *ordering: str, **only: object) -> Generator[Row, None, None]:
        rows = self.rows(user).filter(**only).order_by(*ordering).values(*self.exported, *self.related)
        for row in rows.iterator(self.rows_per_fetch):
            yield self.present({self.exported_as.get(name, name): value for name, value in row.items()}, user)

    @property
    def export_keys(self) -> list[str]:
        return [self.exported_as.get(name, name) for name in (*self.exported, *self.related)]

    @property
    def text_fields(self) -> list[str]:
        """The exported fields that could hold a name. A withheld one may be a secret, so it is not read."""
        fields = [field for field in self.model._meta.concrete_fields if field.name in self.exported]
        text = CharField | TextField | JSONField
        return [field.name for field in fields if isinstance(field, text) and not field.choices]

    @property
    def searched_fields(self) -> list[str]:
        return list(self.searched) if self.searched or self.not_searched else self.text_fields


registry: dict[type[Model], Rule] = {}


def register(*rules: Rule) -> None:
    for rule in rules:
        if registry.setdefault(rule.model, rule) is not rule:
            raise ValueError(f"{rule.model._meta.label} has a privacy rule already.")


def personal_rules() -> list[Personal]:
    """In the order of an erasure."""
    rules = [rule for rule in registry.values() if isinstance(rule, Personal)]
    return sorted(rules, key=lambda rule: rule.stage)


def keys_to_user(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if field.related_model is get_user_model()]
