"""Finds messages and titles. Restricted authors and temporary chats are never searched."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import F, Model, Q, QuerySet, Value, Window
from django.db.models.functions import RowNumber, StrIndex
from django.db.models.lookups import GreaterThan

from conversations.models import Conversation, Member, Message
from conversations.prose import prose_of
from conversations.search.index import MESSAGES, TITLES, Source
from conversations.search.keys import phrases_of, search_key
from conversations.search.snippets import CHARACTERS, Snippet, pattern_of, snippet_of
from conversations.search.upkeep import index_of

TERMS_LOOKED_UP = 4  # the longest ones; the keys decide about the rest
NEWEST_FIRST = ("-created_at", "-pk")

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Hit:
    message: Message  # with its author, its conversation and that one's title author
    snippet: Snippet


def find_messages(
    conversations: QuerySet[Conversation],
    query: str,
    *,
    offset: int = 0,
    limit: int = 20,
    characters: int = CHARACTERS,
) -> list[Hit]:
    """One page of hits, newest first, with snippets of about `characters`."""
    page = messages_matching(conversations, query).order_by(*NEWEST_FIRST)[offset : offset + limit]
    return hits_of(page, query, characters)


def newest_in_each(conversations: QuerySet[Conversation], query: str, limit: int) -> list[Hit]:
    place = Window(RowNumber(), partition_by="conversation", order_by=NEWEST_FIRST)
    newest = messages_matching(conversations, query).annotate(place=place).filter(place__lte=limit)
    return hits_of(_messages().filter(pk__in=newest.values("pk")).order_by(*NEWEST_FIRST), query)


def hits_of(messages: Iterable[Message], query: str, characters: int = CHARACTERS) -> list[Hit]:
    pattern = pattern_of(phrases_of(query))
    return [Hit(message, snippet_of(prose_of(message.parts), pattern, characters)) for message in messages]


def matching(members: QuerySet[Member], query: str) -> QuerySet[Member]:
    """Those in whose conversation the title, or one message, holds all of the query."""
    conversations = Conversation.objects.filter(pk__in=members.values("conversation"), temporary=False)
    by_title = _holding(conversations, TITLES, query).values("pk")
    by_message = messages_matching(conversations, query).values("conversation")
    return members.filter(Q(conversation__in=by_title) | Q(conversation__in=by_message))


def messages_matching(conversations: QuerySet[Conversation], query: str) -> QuerySet[Message]:
    lasting = conversations.filter(temporary=False).values("pk")
    return _holding(_messages().filter(conversation__in=lasting), MESSAGES, query)


def _messages() -> QuerySet[Message]:
    return Message.objects.select_related("author", "conversation__title_author").defer("text_key")


def _holding(rows: QuerySet[Row], source: Source, query: str) -> QuerySet[Row]:
    keys = [search_key(phrase) for phrase in phrases_of(query)]
    # Not joined to the users, from whom PostgreSQL would start, and read everyone's messages.
    writers = rows.order_by().values_list(source.author, flat=True).distinct()
    if not keys or not (authors := [author for author in writers if author]):
        return rows.none()
    terms = sorted(dict.fromkeys("".join(keys).split()), key=len)[-TERMS_LOOKED_UP:]
    return rows.filter(
        *(GreaterThan(StrIndex(F(source.key), Value(key)), 0) for key in keys),
        pk__in=index_of(source).candidates(authors, terms),
        **{f"{source.author.removesuffix('_id')}__restricted": False},
    )
