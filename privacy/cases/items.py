"""An item is what an officer ticks: a row, with the rows that are part of it, as files are of a message."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import F, Model, QuerySet

from accounts import restriction
from accounts.models import User
from conversations import deleting
from conversations.models import Message
from plumbing.privacy_registry import Personal, personal_rules
from privacy.cases.texts import Text, texts_of
from privacy.models import Finding

ITEMS_AT_ONCE = 10
IDS_AT_ONCE = 500

Key = tuple[str, str]  # a model's label and a row's id, as a finding holds them


@dataclass
class Piece:
    rule: Personal
    row: Any

    @property
    def key(self) -> Key:
        return key_of(self.rule.model, self.row.pk)

    @property
    def author(self) -> UUID | None:
        author: UUID | None = self.row.case_author
        return author

    @cached_property
    def texts(self) -> list[Text]:
        return texts_of(self.rule, self.row)


@dataclass
class Item:
    root: Piece
    parts: list[Piece] = field(default_factory=list)

    @property
    def pieces(self) -> list[Piece]:
        return [self.root, *self.parts]

    @property
    def authors(self) -> set[UUID]:
        return {piece.author for piece in self.pieces if piece.author}


def key_of(model: type[Model], pk: object) -> Key:
    return model._meta.label_lower, str(pk)


def rule_for(kind: str) -> Personal | None:
    """None if its app has been removed since."""
    return next((rule for rule in personal_rules() if rule.model._meta.label_lower == kind), None)


def readable_rows(rule: Personal) -> QuerySet[Any]:
    """No rule is given the rows of a restricted account."""
    withheld = User.objects.filter(restriction.withheld()).values("pk")
    rows = rule.model._base_manager.exclude(**{f"{rule.subject}__in": withheld})
    unread = set(rule.withheld) - {rule.model._meta.pk.name, *rule.searched_fields}
    annotated: QuerySet[Any] = rows.annotate(case_author=F(rule.subject))
    return annotated.defer(*unread)


def pieces_of(rule: Personal, rows: Iterable[Any]) -> list[Piece]:
    return [Piece(rule, row) for row in rule.for_case(list(rows))]


def root_of(piece: Piece) -> Key:
    rule, row = piece.rule, piece.row
    model, pk = rule.model, row.pk
    whole = row.serializable_value(rule.part_of) if rule.part_of else None
    while whole is not None:
        model, pk = _whole_of(rule), whole
        if not (above := rule_for(model._meta.label_lower)) or not above.part_of:
            break
        rule, whole = above, model._base_manager.filter(pk=pk).values_list(above.part_of, flat=True).first()
    return key_of(model, pk)


def _whole_of(rule: Personal) -> type[Model]:
    model: type[Model] = rule.model._meta.get_field(rule.part_of).related_model  # type: ignore[assignment]
    return model


def load(finding: Finding, *, lock: bool = False) -> Item | None:
    """None if it is gone, or withheld."""
    return _load([finding.key], lock=lock).get(finding.key)


def with_items(findings: Iterable[Finding]) -> Iterator[tuple[Finding, Item | None]]:
    waiting = list(findings)
    for start in range(0, len(waiting), ITEMS_AT_ONCE):
        batch = waiting[start : start + ITEMS_AT_ONCE]
        items = _load([finding.key for finding in batch], lock=False)
        yield from ((finding, items.get(finding.key)) for finding in batch)


def _load(keys: Collection[Key], *, lock: bool) -> dict[Key, Item]:
    def fetch(rule: Personal, **lookup: Any) -> list[Piece]:
        rows = readable_rows(rule).filter(**lookup).order_by("pk")
        return pieces_of(rule, rows.select_for_update(no_key=True, of=["self"]) if lock else rows)

    items: dict[Key, Item] = {}
    for rule in filter(None, map(rule_for, {kind for kind, _ in keys})):
        ids = [row for kind, row in keys if kind == rule.model._meta.label_lower]
        items |= {piece.key: Item(piece) for piece in fetch(rule, pk__in=ids)}
    owners = dict(items)
    while owners:
        above, owners = owners, {}
        for rule in (rule for rule in personal_rules() if rule.part_of):
            kind = _whole_of(rule)._meta.label_lower
            ids = [row for each, row in above if each == kind]
            for piece in fetch(rule, **{f"{rule.part_of}__in": ids}) if ids else ():
                owners[piece.key] = above[kind, str(piece.row.serializable_value(rule.part_of))]
                owners[piece.key].parts.append(piece)
    return items


def authors_of(keys: Collection[Key], *, with_answers: bool) -> set[UUID]:
    """Whose words these are, restricted or not. An erasure takes a message's answers too."""
    authors: set[UUID | None] = set()
    for rule in filter(None, map(rule_for, {kind for kind, _ in keys})):
        ids: list[Any] = [row for kind, row in keys if kind == rule.model._meta.label_lower]
        for start in range(0, len(ids), IDS_AT_ONCE):
            batch = ids[start : start + IDS_AT_ONCE]
            if with_answers and rule.model is Message:
                batch = deleting.with_answers(batch)
            authors.update(rule.model._base_manager.filter(pk__in=batch).values_list(rule.subject, flat=True))
    return set(filter(None, authors))
