"""Staff search everyone's words for a name. That is audited, for every author that it shows."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts import restriction
from accounts.models import User
from conversations.models import Removal
from plumbing.privacy_registry import Passage, Personal, personal_rules
from privacy.audit import Action, Actor
from privacy.errors import PrivacyError

MOST_HITS = 200
SHORTEST_NAME, LONGEST_NAME = 2, 200
CONTEXT_CHARACTERS = 80


@dataclass(frozen=True)
class Hit:
    kind: str  # the name of the rule that found it
    conversation: UUID | None  # None for what is stored outside conversations
    message: UUID | None  # None for a title
    author: UUID | None
    excerpt: str
    after: int  # where `read_conversation` should begin, to show it


def search_name(actor: Actor, name: str, skip: int = 0) -> list[Hit]:
    """One page of hits. The name itself is not recorded, or the audit trail would keep what is erased."""
    key = " ".join(_caseless(name).split())
    if not SHORTEST_NAME <= len(key) <= LONGEST_NAME:
        raise PrivacyError(f"A name to search for has {SHORTEST_NAME} to {LONGEST_NAME} characters.")
    hits = list(islice(_hits(key), skip, skip + MOST_HITS))
    with transaction.atomic():
        actor.record(Action.SEARCH, hits=len(hits))
        for author, conversation in {(hit.author, hit.conversation) for hit in hits if hit.conversation}:
            actor.record(Action.READ, author, conversation=str(conversation))
        for author, kind in {(hit.author, hit.kind) for hit in hits if not hit.conversation}:
            actor.record(Action.READ, author, data=kind)
    return hits


def _hits(key: str) -> Iterator[Hit]:
    """A message is listed once, even if its files or its tools' results hold the name too."""
    listed: set[UUID] = set()
    deleted = set(Removal.objects.values_list("pk", flat=True))
    for rule in personal_rules():
        for passage in _passages(rule):
            if passage.message in listed or passage.conversation in deleted:
                continue
            if excerpt := _excerpt(" ".join(_strings(passage.content)), key):
                if passage.message:
                    listed.add(passage.message)
                yield _hit(rule, passage, excerpt)


def _hit(rule: Personal, passage: Passage, excerpt: str) -> Hit:
    shown = f"{passage.label}: {excerpt}" if passage.label else excerpt
    after = max(passage.position - 2, 0)
    return Hit(rule.name, passage.conversation, passage.message, passage.author, shown, after)


def _passages(rule: Personal) -> Iterable[Passage]:
    """No rule is given the rows of a restricted account."""
    if not rule.searched_fields:
        return ()
    withheld = list(User.objects.filter(restriction.withheld()).values_list("pk", flat=True))
    rows = rule.model._base_manager.exclude(**{f"{rule.subject}__in": withheld})
    if rule.passages:
        return rule.passages(rows)
    values = rows.order_by("pk").values_list(rule.subject, *rule.searched_fields)
    return (Passage(author=author, content=texts) for author, *texts in values.iterator(rule.rows_per_fetch))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _strings([item for name, item in value.items() if name not in ("type", "state", "id")])
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _excerpt(text: str, key: str) -> str:
    text = " ".join(text.split())
    folded = _caseless(text)
    if (found := folded.find(key)) < 0:
        return ""
    shown = text if abs(len(folded) - len(text)) < CONTEXT_CHARACTERS // 2 else folded
    return shown[max(found - CONTEXT_CHARACTERS, 0) : found + len(key) + CONTEXT_CHARACTERS]
