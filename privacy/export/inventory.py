"""What is in an export, as short hashes: one for each row, and one for each text that a person could change.

Comparing it with the database shows whether anything in the export has been deleted since, by whatever means.
So no deletion has to know about exports, and none is slowed by them.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from uuid import UUID

import msgspec
from django.db.models import TextField
from django.db.models.functions import MD5, Cast

from plumbing.privacy_registry import NOT_PROSE, Personal, personal_rules

MARK_BYTES = 8
# A reply that is still being written has no parts yet. Filling something in deletes nothing.
BLANK = {
    None,
    *(hashlib.md5(text, usedforsecurity=False).hexdigest() for text in (b"", b"[]", b"{}", b"null")),
}

Marks = Callable[[Personal, UUID], Iterator[bytes]]


def take(user: UUID) -> bytes:
    return msgspec.msgpack.encode({key: b"".join(marks(rule, user)) for key, rule, marks in _sections()})


def losses(user: UUID, inventories: Mapping[UUID, bytes]) -> dict[UUID, str]:
    """For each inventory that lists something which is gone, the name of that thing's rule."""
    whole = {pk: msgspec.msgpack.decode(inventory) for pk, inventory in inventories.items()}
    found: dict[UUID, str] = {}
    for key, rule, marks in _sections():
        listed = {
            pk: sections[key] for pk, sections in whole.items() if pk not in found and sections.get(key)
        }
        present = set(marks(rule, user)) if listed else set()
        found |= {pk: rule.name for pk, joined in listed.items() if not present.issuperset(_split(joined))}
    return found


def _sections() -> Iterator[tuple[str, Personal, Marks]]:
    """Rows come first. They are cheaper, and a deleted message explains more than its lost title."""
    rules = [rule for rule in personal_rules() if rule.voids_export]
    yield from ((f"{rule.name} rows", rule, _rows) for rule in rules)
    yield from ((f"{rule.name} texts", rule, _texts) for rule in rules)


def _rows(rule: Personal, user: UUID) -> Iterator[bytes]:
    return map(_mark, rule.rows(user).values_list(Cast("pk", TextField()), flat=True).iterator())


def _texts(rule: Personal, user: UUID) -> Iterator[bytes]:
    """Only of their own rows: a title that another member wrote is not in the export."""
    names = [name for name in rule.text_fields if rule.not_searched.get(name) != NOT_PROSE]
    if not names:
        return
    own = rule.model._base_manager.filter(**{rule.subject: user})
    hashed = own.values_list(Cast("pk", TextField()), *(MD5(Cast(name, TextField())) for name in names))
    for pk, *digests in hashed.iterator():
        pairs = zip(names, digests, strict=True)
        yield from (_mark(f"{pk} {name} {digest}") for name, digest in pairs if digest not in BLANK)


def _mark(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=MARK_BYTES).digest()


def _split(joined: bytes) -> Iterator[bytes]:
    return (joined[start : start + MARK_BYTES] for start in range(0, len(joined), MARK_BYTES))
