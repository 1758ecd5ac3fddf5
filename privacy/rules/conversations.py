"""Conversations, replies and their logs."""

from uuid import UUID

import msgspec

from conversations.models import (
    Attachment,
    Conversation,
    DiscardedFile,
    Import,
    Link,
    LinkPolicy,
    Member,
    Message,
    Summary,
)
from plumbing.privacy_registry import Impersonal, Personal, Row
from privacy.erasure.conversations import took_part, withdraw
from privacy.export.uploads import path_of
from privacy.move.replies import fail_unfinished
from streams import log
from streams.models import UNFINISHED, FrameBatch, StreamSession

SEARCH_COPY = "It is a copy, for searching, of what is exported beside it."


def _own_title_only(conversation: Row, user: UUID) -> Row:
    return conversation | (
        {} if conversation["title_author"] == user else {"title": None, "title_author": None}
    )


def _own_words_only(summary: Row, user: UUID) -> Row:
    return summary | ({} if summary["authors"] == [str(user)] else {"authors": None, "text": None})


def _with_parts_so_far(message: Row, _: UUID) -> Row:
    if message["session__status"] in UNFINISHED:
        fold = log.fold(message["id"])
        message |= {"parts": fold.parts, "metadata": fold.metadata}
    return message


def _unpacked(row: Row, _: UUID) -> Row:
    batch = FrameBatch(
        first_seq=row["first_seq"], count=row["count"], compressed=row["compressed"], data=row["data"]
    )
    return row | {"data": msgspec.Raw(batch.unpack().json_array())}


RULES = [
    Personal(
        model=Conversation,
        name="conversations",
        holds="The conversations that you take part in",
        subject="title_author",
        also=took_part,
        exported=(
            *("id", "title", "title_author", "model", "created_at"),
            *("temporary", "ever_shared", "holds_recall"),
        ),
        withheld={"title_key": SEARCH_COPY},
        present=_own_title_only,
        erase=withdraw,
        erasure="Deleted if nobody else is in it or wrote in it. Otherwise a title of theirs is replaced.",
    ),
    Personal(
        model=Member,
        name="memberships",
        holds="Your role in each conversation, and your view of it",
        subject="user",
        exported=(
            *("id", "conversation", "user", "role", "joined_at"),
            *("current", "pinned", "archived", "unread", "updated_at"),
        ),
        withheld={
            "model_reference": "The server's own name for a model. Each reply says which one wrote it."
        },
        erase=withdraw,
        erasure="Deleted. What they owned passes to another member.",
    ),
    Personal(
        model=Message,
        name="messages",
        holds="Your messages, and the replies that you asked for, with their sub-agents",
        subject="author",
        exported=(
            *("id", "conversation", "author", "parent", "caller", "position", "client_id"),
            *("role", "model", "time_budget", "parts", "metadata", "created_at"),
        ),
        withheld={"text_key": SEARCH_COPY},
        related=("session__status",),
        present=_with_parts_so_far,
        erase=withdraw,
        erasure="Deleted. Others' messages move up to the nearest one that is left.",
    ),
    Personal(
        model=Summary,
        name="summaries",
        holds="Summaries of long conversations that were made for your replies",
        subject="reply__author",
        exported=("id", "conversation", "reply", "last", "steps", "authors", "text", "created_at"),
        present=_own_words_only,
        erase=withdraw,
        erasure="Deleted, as is every summary that was made from one of their messages.",
    ),
    Personal(
        model=Attachment,
        name="attachments",
        holds="The files that you uploaded, and the text that was read from them",
        subject="user",
        exported=("id", "user", "message", "name", "media_type", "size", "file", "text", "created_at"),
        withheld={"picture": "It is a smaller copy of the file."},
        present=lambda row, _: row | {"file": path_of(row)},
        rows_per_fetch=5,
        erasure="Deleted, with their files.",
    ),
    Impersonal(model=DiscardedFile, reason="The random names of files that are about to be deleted."),
    Personal(
        model=Import,
        name="imports",
        holds="Your recent imports of conversations",
        subject="user",
        exported=("id", "user", "status", "percent", "summary", "error", "created_at"),
        withheld={
            "file": "It is your own upload, and is deleted once it has been read.",
            **dict.fromkeys(
                ("steps", "claim", "attempts", "lease_expires_at"), "It is a worker's bookkeeping."
            ),
        },
        erasure="Deleted with their files, whether finished or under way.",
        stays_behind="What they added moves. One that is under way can be repeated.",
    ),
    Personal(
        model=Link,
        name="links",
        holds="The read-only links that you made",
        subject="creator",
        exported=("id", "conversation", "creator", "message", "created_at"),
        withheld={"digest": "It is the hash of a secret."},
        erasure="Deleted. Their messages leave the links that others made.",
    ),
    Impersonal(model=LinkPolicy, reason="Whether read-only links are allowed."),
    Personal(
        model=StreamSession,
        name="stream_sessions",
        holds="How each of those replies ran",
        subject="user",
        exported=(
            *("message", "user", "parent", "lane", "status", "error", "final_length", "log"),
            *("epoch", "lease_expires_at", "lost_leases", "seconds_run", "stop_requested"),
            *("created_at", "started_at", "paused_at", "ended_at"),
        ),
        erasure="Stopped and fenced first, then deleted.",
        fields_behind=("lease_expires_at",),
        on_arrival=fail_unfinished,
    ),
    Personal(
        model=FrameBatch,
        name="frames",
        holds="The pieces in which recent replies arrived",
        subject="session__user",
        exported=("session", "first_seq", "count", "size", "compressed", "data"),
        present=_unpacked,
    ),
]
