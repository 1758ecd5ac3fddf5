"""Turns references into text for one reader. Pages, downloads, exports and prompts all come through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import Exists, QuerySet

from conversations.models import Conversation, Link, Message, ReplySource
from conversations.sources.kinds import INSTRUCTIONS, KINDS, SHARED_INSTRUCTIONS, Kind, instruction_homes
from conversations.sources.references import Reference, Source, filled_in, references_in

Parts = list[dict[str, Any]]
RowsByKind = Iterator[tuple[str, Kind, QuerySet[Any]]]

DELETED = "[Deleted]"
HIDDEN = "[Private]"


@dataclass
class Resolved:
    parts: dict[UUID, Parts]  # of each reply
    sources: set[Source] = field(default_factory=set)  # those whose text is in them


def resolve(replies: Mapping[UUID, Parts], reader: UUID | None) -> Resolved:
    """Without a reader, nobody's text is filled in. It asks the database only if there is a reference.

    A reference counts only if its source is on record for the reply, so no outside tool can forge one.
    """
    found = _references_of(replies)
    rows = list(ReplySource.objects.filter(reply__in=found, kind__in=KINDS)) if found else []
    return _resolve(replies, found, rows, deleted(row.source for row in rows), reader)


def resolve_and_mark(replies: Mapping[UUID, Parts], reader: UUID | None) -> tuple[Resolved, set[UUID]]:
    """`resolve` and `drawn_from_deleted`, from one reading of the records."""
    rows = list(ReplySource.objects.filter(reply__in=replies))
    gone = _deleted_of_any_kind(rows)
    marked = {row.reply_id for row in rows if row.source in gone}
    return _resolve(replies, _references_of(replies), rows, gone, reader), marked


def _references_of(replies: Mapping[UUID, Parts]) -> dict[UUID, set[Reference]]:
    return {pk: references for pk, parts in replies.items() if (references := set(references_in(parts)))}


def _resolve(
    replies: Mapping[UUID, Parts],
    found: Mapping[UUID, set[Reference]],
    rows: list[ReplySource],
    gone: set[Source],
    reader: UUID | None,
) -> Resolved:
    recorded = {(row.reply_id, row.kind, row.source_id): row.source for row in rows if row.kind in KINDS}
    real = {pk: {each for each in found[pk] if (pk, each.kind, each.id) in recorded} for pk in found}
    texts = _texts_of(set().union(*real.values()), reader)
    resolved = Resolved(dict(replies))
    for pk, references in real.items():
        sources = {each: recorded[pk, each.kind, each.id] for each in references}
        shown = {each: texts.get(each, DELETED if sources[each] in gone else HIDDEN) for each in references}
        resolved.parts[pk] = _filled_in(replies[pk], shown)
        resolved.sources |= {sources[each] for each in references if each in texts}
    return resolved


def _filled_in(parts: Parts, texts: Mapping[Reference, str]) -> Parts:
    return [filled_in(part, lambda reference: texts.get(reference, str(reference))) for part in parts]


def _texts_of(references: Collection[Reference], reader: UUID | None) -> dict[Reference, str]:
    """Of those that the reader may read."""
    spans = defaultdict(list)
    for reference in references:
        spans[reference.kind, reference.id].append(reference)
    texts: dict[Reference, str] = {}
    for name, kind, rows in _readable_by_kind(references, reader):
        for pk, text in kind.texts(rows):
            texts |= {reference: reference.part_of(text) for reference in spans[name, pk]}
    return texts


def deleted(sources: Iterable[Source]) -> set[Source]:
    quoted = {source for source in sources if source.kind in KINDS}
    return _missing(quoted, _by_kind(quoted))


def unreadable(sources: Collection[Source], reader: UUID | None) -> set[Source]:
    """Those that are deleted, or are not the reader's to see."""
    return _missing(sources, _readable_by_kind(sources, reader))


def _missing(sources: Collection[Source], found: RowsByKind) -> set[Source]:
    present = {(name, pk) for name, _, rows in found for pk in rows.values_list("pk", flat=True)}
    return {source for source in sources if (source.kind, source.id) not in present}


def _readable_by_kind(sources: Collection[Source | Reference], reader: UUID | None) -> RowsByKind:
    if reader:
        for name, kind, rows in _by_kind(sources):
            yield name, kind, rows.filter(kind.readable_by(reader))


def _by_kind(sources: Collection[Source | Reference]) -> RowsByKind:
    for name, kind in KINDS.items():
        if ids := {source.id for source in sources if source.kind == name}:
            yield name, kind, kind.existing().filter(pk__in=ids)


def drawn_from_deleted(replies: Collection[UUID] | QuerySet[Message]) -> set[UUID]:
    rows = list(ReplySource.objects.filter(reply__in=replies))
    gone = _deleted_of_any_kind(rows)
    return {row.reply_id for row in rows if row.source in gone}


def _deleted_of_any_kind(rows: list[ReplySource]) -> set[Source]:
    sources = {row.source for row in rows}
    return deleted(sources) | _deleted_instructions(sources)


def _deleted_instructions(sources: set[Source]) -> set[Source]:
    given = {source for source in sources if source.kind in (INSTRUCTIONS, SHARED_INSTRUCTIONS)}
    ids = {source.id for source in given}
    left = {pk for rows in instruction_homes for pk in rows.filter(pk__in=ids).values_list("pk", flat=True)}
    return {source for source in given if source.id not in left}


def prompt_reader(reply: Message) -> UUID | None:
    """Whose access a prompt has. Once others may read the reply it has none, or a model could pass text on.

    They may if the conversation was shared, or if a link was made while the reply was under way.
    """
    if reply.caller:
        return prompt_reader(reply.caller)
    links = Link.objects.filter(conversation=reply.conversation_id, message__position__gte=reply.position)
    private = Conversation.objects.filter(~Exists(links), pk=reply.conversation_id, ever_shared=False)
    return reply.author_id if private.exists() else None
