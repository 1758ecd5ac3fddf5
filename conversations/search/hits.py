"""Finds messages and titles. Restricted authors and temporary chats are never searched."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import BooleanField, F, Model, Prefetch, Q, QuerySet, Value, Window
from django.db.models.functions import Coalesce, RowNumber, StrIndex
from django.db.models.lookups import GreaterThan

from accounts import restriction
from accounts.models import User
from conversations.models import Conversation, Member, Message
from conversations.prose import prose_of
from conversations.search.index import MESSAGES, TITLES, Source
from conversations.search.keys import phrases_of, search_key
from conversations.search.snippets import CHARACTERS, Snippet, pattern_of, snippet_of
from conversations.search.upkeep import index_of

TERMS_LOOKED_UP = 4  # the longest ones; the keys decide about the rest
NEWEST_FIRST = ("-created_at", "-pk")

Row = TypeVar("Row", bound=Model)
Authors = QuerySet[Any, Any]  # of their ids


@dataclass(frozen=True)
class Hit:
    message: Message  # with its author, its conversation and that one's title author
    snippet: Snippet


def newest_in_each(conversations: QuerySet[Conversation], query: str, limit: int) -> list[Hit]:
    place = Window(RowNumber(), partition_by="conversation", order_by=NEWEST_FIRST)
    newest = messages_matching(conversations, query).annotate(place=place).filter(place__lte=limit)
    return hits_of(_messages().filter(pk__in=newest.values("pk")).order_by(*NEWEST_FIRST), query)


def hits_of(messages: Iterable[Message], query: str, characters: int = CHARACTERS) -> list[Hit]:
    pattern = pattern_of(phrases_of(query))
    return [Hit(message, snippet_of(prose_of(message.parts), pattern, characters)) for message in messages]


def matching(members: QuerySet[Member], query: str) -> QuerySet[Member]:
    """Those in whose conversation the title, or one message, holds all of the query."""
    members = members.filter(conversation__temporary=False)
    titlers = members.values_list("conversation__title_author", flat=True)
    by_title = _holding(Conversation.objects.all(), TITLES, titlers, query).values("pk")
    by_message = _holding(Message.objects.all(), MESSAGES, _writers(members.values("conversation")), query)
    return members.filter(
        Q(conversation__in=by_title) | Q(conversation__in=by_message.values("conversation"))
    )


def messages_matching(conversations: QuerySet[Conversation], query: str) -> QuerySet[Message]:
    lasting = conversations.filter(temporary=False).values("pk")
    return _holding(_messages().filter(_among("conversation", lasting)), MESSAGES, _writers(lasting), query)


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
    return Message.with_tasks.filter(conversation__in=conversations).values_list("author", flat=True)


def _holding(rows: QuerySet[Row], source: Source, writers: Authors, query: str) -> QuerySet[Row]:
    keys = [search_key(phrase) for phrase in phrases_of(query)]
    if not keys or not (authors := [author for author in writers.order_by().distinct() if author]):
        return rows.none()
    terms = sorted(dict.fromkeys("".join(keys).split()), key=len)[-TERMS_LOOKED_UP:]
    return rows.filter(
        *(GreaterThan(StrIndex(F(source.key), Value(key)), 0) for key in keys),
        _among(source.author, User.objects.filter(restriction.usable(), pk__in=authors).values("pk")),
        pk__in=index_of(source).candidates(authors, terms),
    )
