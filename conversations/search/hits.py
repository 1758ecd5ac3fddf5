"""Finds messages, files and titles. Restricted authors and temporary chats are never searched."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import BooleanField, F, Model, Prefetch, Q, QuerySet, Value, Window
from django.db.models.functions import Coalesce, Left, RowNumber, StrIndex
from django.db.models.lookups import GreaterThan

from accounts import restriction
from accounts.models import User
from conversations.models import Attachment, Conversation, FileText, Member, Message
from conversations.prose import prose_of
from conversations.search.index import FILES, MESSAGES, TITLES, Source
from conversations.search.keys import phrases_of, search_key
from conversations.search.snippets import CHARACTERS, Snippet, pattern_of, snippet_of
from conversations.search.upkeep import index_of

TERMS_LOOKED_UP = 4  # the longest ones; the keys decide about the rest
FILE_CHARACTERS_FOR_SNIPPETS = 5_000_000  # in one request
LEAST_FOR_A_SNIPPET = 20_000
NEWEST_FIRST = ("-created_at", "-pk")

Row = TypeVar("Row", bound=Model)
Authors = list[UUID]


@dataclass(frozen=True)
class Hit:
    message: Message  # with its author, its conversation and that one's title author
    snippet: Snippet
    file: Attachment | None = None  # if the match is in one of its files


def newest_in_each(conversations: QuerySet[Conversation], query: str, limit: int) -> list[Hit]:
    place = Window(RowNumber(), partition_by="conversation", order_by=NEWEST_FIRST)
    newest = matching_with_files(conversations, query).annotate(place=place).filter(place__lte=limit)
    return hits_of(_messages().filter(pk__in=newest.values("pk")).order_by(*NEWEST_FIRST), query)


def hits_of(messages: Iterable[Message], query: str, characters: int = CHARACTERS) -> list[Hit]:
    """Each shows its own words if these match, and otherwise its first file that does."""
    pattern, messages = pattern_of(phrases_of(query)), list(messages)
    keys = [search_key(phrase) for phrase in phrases_of(query)]
    files = _files_in(messages, keys)

    room = FILE_CHARACTERS_FOR_SNIPPETS

    @cache
    def snippet_in(pk: UUID) -> Snippet:
        """Once the room is used up, it looks only at a file's start."""
        nonlocal room
        start = Left("text", max(room, LEAST_FOR_A_SNIPPET))
        text = "".join(FileText.objects.filter(pk=pk).values_list(start, flat=True))
        room -= len(text)
        return snippet_of(text, pattern, characters)

    def hit_of(message: Message) -> Hit:
        prose, file = prose_of(message.parts), files.get(message.pk)
        if file and not _has_all(search_key(prose), keys):
            return Hit(message, snippet_in(file.file_text_id), file)
        return Hit(message, snippet_of(prose, pattern, characters))

    return list(map(hit_of, messages))


def _has_all(text_key: str, keys: list[str]) -> bool:
    return all(key in text_key for key in keys)


def _files_in(messages: list[Message], keys: list[str]) -> dict[UUID | None, Attachment]:
    with_files = [each.pk for each in messages if any(part["type"] == "file" for part in each.parts)]
    files = list(Attachment.objects.filter(message__in=with_files).order_by("-created_at"))
    texts = FileText.objects.filter(
        *_containing("text_key", keys), pk__in={file.file_text_id for file in files}
    )
    found = set(texts.values_list("pk", flat=True))
    return {file.message_id: file for file in files if file.file_text_id in found}


def matching(members: QuerySet[Member], query: str) -> QuerySet[Member]:
    """Those in whose conversation the title, one message or one file holds all of the query."""
    members = members.filter(conversation__temporary=False)
    titlers = _distinct(members.values_list("conversation__title_author", flat=True))
    by_title = _holding(Conversation.objects.all(), TITLES, titlers, query).values("pk")
    writers = _writers(members.values("conversation"))
    by_message = _holding(Message.objects.all(), MESSAGES, writers, query).values("conversation")
    by_file = _files_holding(writers, query).values("message__conversation")
    return members.filter(
        Q(conversation__in=by_title) | Q(conversation__in=by_message) | Q(conversation__in=by_file)
    )


def messages_matching(conversations: QuerySet[Conversation], query: str) -> QuerySet[Message]:
    lasting = conversations.filter(temporary=False).values("pk")
    return _messages_holding(lasting, _writers(lasting), query)


def matching_with_files(conversations: QuerySet[Conversation], query: str) -> QuerySet[Message]:
    """Also the messages with a file whose name and text hold the query."""
    lasting = conversations.filter(temporary=False).values("pk")
    writers = _writers(lasting)
    by_words = _messages_holding(lasting, writers, query)
    files = _files_holding(writers, query).filter(_among("message__conversation", lasting))
    if not files.exists():
        return by_words
    return _messages().filter(pk__in=files.values("message").union(by_words.values("pk")))


def _messages_holding(conversations: QuerySet[Any, Any], writers: Authors, query: str) -> QuerySet[Message]:
    return _holding(_messages().filter(_among("conversation", conversations)), MESSAGES, writers, query)


def _files_holding(writers: Authors, query: str) -> QuerySet[Attachment]:
    texts = _holding(FileText.objects.all(), FILES, writers, query)
    return Attachment.objects.filter(file_text__in=texts.values("pk"), message__isnull=False)


def _containing(field: str, keys: list[str]) -> list[GreaterThan]:
    return [GreaterThan(StrIndex(F(field), Value(key)), 0) for key in keys]


def _messages() -> QuerySet[Message]:
    conversations = Prefetch("conversation", Conversation.objects.select_related("title_author"))
    return Message.objects.prefetch_related("author", conversations).defer("text_key")


def _among(field: str, rows: QuerySet[Any, Any]) -> Coalesce:
    """Inside a function, the rows become a set that is made once. Nothing is joined to the candidates:
    PostgreSQL expects a handful of those, and would go through a whole table for each.
    """
    return Coalesce(Q(**{f"{field}__in": rows}), False, output_field=BooleanField())


def _writers(conversations: QuerySet[Any, Any]) -> Authors:
    """An index answers alone, since this asks nothing else about the messages or their authors."""
    messages = Message.with_tasks.filter(conversation__in=conversations)
    return _distinct(messages.values_list("author", flat=True))


def _distinct(authors: QuerySet[Any, Any]) -> Authors:
    return [author for author in authors.order_by().distinct() if author]


def _holding(rows: QuerySet[Row], source: Source, authors: Authors, query: str) -> QuerySet[Row]:
    keys = [search_key(phrase) for phrase in phrases_of(query)]
    if not keys or not authors:
        return rows.none()
    terms = sorted(dict.fromkeys("".join(keys).split()), key=len)[-TERMS_LOOKED_UP:]
    return rows.filter(
        *_containing(source.key, keys),
        _among(source.author, User.objects.filter(restriction.usable(), pk__in=authors).values("pk")),
        pk__in=index_of(source).candidates(authors, terms),
    )
