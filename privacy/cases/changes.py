"""Redacts or erases one item, in the transaction of the caller, who holds its locks."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import DateTimeField, Model
from django.utils import timezone
from django.utils.crypto import salted_hmac

from conversations.models import Message
from conversations.sources.records import made_from
from plumbing.journal.decisions import decision
from plumbing.privacy_registry import Personal
from privacy.cases import items, texts
from privacy.cases.items import Item
from privacy.cases.texts import Find, Place
from privacy.export.queue import discard_exports
from privacy.models import Export
from streams import actions as streams
from streams.models import StreamSession

HIDDEN_ID = "digest:"


def stop_reply(kind: str, row: str) -> None:
    """Its ending stores its text, and nothing is added afterwards."""
    if kind == Message._meta.label_lower:
        streams.fence(StreamSession.objects.filter(pk=UUID(row)))


def redact(item: Item, find: Find | None) -> bool:
    """Blacks out the names, or without `find` all of the text. Returns whether anything changed."""
    planned = []
    for piece in item.pieces:
        places = texts.named_places(piece.texts, find) if find else texts.whole_places(piece.texts)
        planned.append((piece, places, texts.blacked_out(piece.rule, piece.row, places)))
    changed = any(values for _, _, values in planned)
    for piece, places, values in planned if changed else ():
        if values or piece is item.root:  # which has copies of its parts, as a reply's log has
            text_redacted.record(kind=piece.key[0], row=_id_for_journal(piece.row), places=places)
            piece.rule.redact_row(piece.row, values)
    return changed


@decision("text_redacted")
def text_redacted(kind: str, row: str, places: list[Place]) -> None:
    stop_reply(kind, row)
    if (rule := items.rule_for(kind)) and (found := _row_from_journal(rule, row)):
        rule.redact_row(found, texts.blacked_out(rule, found, places))


def erase(item: Item) -> None:
    """Its parts go first, so that a part whose key does not cascade is not left."""
    for piece in reversed(item.pieces):
        if piece is item.root or not isinstance(item.root.row, Message):
            text_erased.record(kind=piece.key[0], row=_id_for_journal(piece.row))
            piece.rule.erase_row(piece.row)


@decision("text_erased")
def text_erased(kind: str, row: str) -> None:
    if (rule := items.rule_for(kind)) and (found := _row_from_journal(rule, row)):
        rule.erase_row(found)


def _id_for_journal(row: Model) -> str:
    """A number may be another row's after a restore, so the time at which the row was made goes along."""
    if isinstance(row.pk, UUID):
        return str(row.pk)
    if isinstance(row.pk, int):
        return f"{row.pk}:{_made_at(row)}"
    return _hidden(row.pk)


def _made_at(row: Model) -> str:
    for field in row._meta.concrete_fields:
        is_stamp = not field.editable and field.default is timezone.now
        if isinstance(field, DateTimeField) and (field.auto_now_add or is_stamp):
            return field.value_to_string(row)
    return ""


def _hidden(pk: object) -> str:
    """In an operator's own model, the id may be a name."""
    return HIDDEN_ID + salted_hmac(__name__, str(pk), algorithm="sha256").hexdigest()


def _row_from_journal(rule: Personal, row: str) -> Any:
    rows = rule.model._base_manager.all()
    if row.startswith(HIDDEN_ID):
        ids = [pk for pk in rows.values_list("pk", flat=True) if _hidden(pk) == row]
        return rows.filter(pk__in=ids).first()
    pk, _, made_at = row.partition(":")
    found = rows.filter(pk=pk).first()
    return found if found and made_at in ("", _made_at(found)) else None


def discard_copies(conversation: UUID | None, authors: Collection[UUID]) -> None:
    """The stored exports that may hold it: in a message or a title, in a summary, or as recalled text."""
    users = set(authors)
    if conversation:
        users.update(
            Message.objects.filter(conversation=conversation).values_list("author", flat=True).distinct()
        )
        users.update(made_from([conversation]).values_list("author", flat=True).distinct())
    for user in set(Export.objects.filter(user__in=users).values_list("user", flat=True)):
        discard_exports(user)
