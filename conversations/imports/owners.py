"""An administrator's export looks like a personal one, but holds everyone's chats. Each names its owner."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from conversations.imports import limits
from conversations.imports.formats import claude, open_webui
from conversations.imports.formats.fields import Record, text_at
from conversations.imports.splitting import split
from conversations.imports.summary import ImportRefused
from conversations.imports.unpacking import Document, Unpacker, Unreadable

NOBODY = ""  # the owner of a chat that names none
SNAPSHOT = "shared-"  # Open WebUI keeps what a share link shows as a second chat, under such an owner
SEVERAL_PEOPLE = (
    "This {product} export holds the chats of several people, so nothing was imported. "
    "Export your own chats from {product}, and import that file. An administrator can also take "
    "one person's chats from this one, with: steadychat import_chats NAME FILE --owner ID"
)


def owner_of(item: Record) -> tuple[str, str]:
    """The product, and the owner's id in it."""
    if claude.recognises(item):
        return "Claude", text_at(item, "account", "uuid")
    if open_webui.recognises(item):
        return "Open WebUI", text_at(item, "user_id")
    return "", NOBODY


def accepted_owners(file: IO[bytes], wanted: str) -> set[str]:
    """Whose chats are to be imported. Reads the file through first, so that a refusal stores nothing."""
    if not wanted:
        return {NOBODY, *_sole_owners(file)}
    if not any(owner == wanted for _, owner in _owners_in(file)):
        raise ImportRefused("unsupported", "No chat in this file has an owner with that id.")
    return {wanted}


def _sole_owners(file: IO[bytes]) -> set[str]:
    """One for each product, since a ZIP may hold one person's exports from several."""
    people: defaultdict[str, set[str]] = defaultdict(set)
    snapshots: set[str] = set()
    for product, owner in _owners_in(file):
        if not owner.startswith(SNAPSHOT):
            people[product].add(owner)
            _require_one(people[product], product)
        elif len(snapshots) < 2:
            snapshots.add(owner)
    if people:
        return {owner for (owner,) in people.values()}
    _require_one(snapshots, "Open WebUI")
    return snapshots


def _require_one(owners: set[str], product: str) -> None:
    if len(owners) > 1:
        raise ImportRefused("unsupported", SEVERAL_PEOPLE.format(product=product))


def _owners_in(file: IO[bytes]) -> Iterator[tuple[str, str]]:
    for document in Unpacker(lambda _: None).documents(file):
        if isinstance(document, Document):
            with contextlib.suppress(Unreadable):  # the import itself reports it
                yield from (found for found in _owners_in_document(document) if found[1])


def _owners_in_document(document: Document) -> Iterator[tuple[str, str]]:
    has_chats = False
    for number, item in enumerate(split(document.chunks), 1):
        has_chats = has_chats or item.seems_a_conversation()
        if b'"user_id"' in item.raw or b'"account"' in item.raw:  # far quicker than parsing
            yield _owner_in(item.parse())
        if number == limits.STRANGERS and not has_chats:
            return


def _owner_in(parsed: object) -> tuple[str, str]:
    """The parsed object is large, and goes on return."""
    return owner_of(parsed) if isinstance(parsed, dict) else ("", NOBODY)
