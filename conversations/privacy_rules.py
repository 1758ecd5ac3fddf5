"""Conversations, their messages, and what is attached to them."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from conversations import redaction, retention, titles
from conversations.attachments.discarding import expire_unsent
from conversations.attachments.limits import UNSENT_DAYS
from conversations.attachments.names import path_in_export
from conversations.imports.limits import KEPT_DAYS
from conversations.links.reading import working_links
from conversations.models import (
    Attachment,
    Conversation,
    DiscardedFile,
    FileText,
    Import,
    Link,
    LinkPolicy,
    Member,
    Message,
    Recognition,
    Removal,
    ReplySource,
    StoredBytes,
    Summary,
)
from conversations.readable.pages import pages
from conversations.recipients import link_readers, other_members
from conversations.sources.resolving import resolve
from conversations.withdrawal import took_part, withdraw
from plumbing.database import delete_in_turns
from plumbing.privacy_registry import (
    NOT_PROSE,
    Impersonal,
    Personal,
    Retention,
    Row,
    Stage,
    register,
    store_values,
)
from streams import log
from streams.models import UNFINISHED

SEARCH_COPY = "It is a copy, for searching, of what is exported beside it."
FILES_PER_FETCH = 5
FILES_KEPT = f"A file goes with its message, or after {UNSENT_DAYS} days if it is never sent."


def _own_title_only(conversation: Row, user: UUID) -> Row:
    return conversation | (
        {} if conversation["title_author"] == user else {"title": None, "title_author": None}
    )


def _own_words_only(summary: Row, user: UUID) -> Row:
    return summary | ({} if summary["authors"] == [str(user)] else {"authors": None, "text": None})


def _as_read(message: Row, user: UUID) -> Row:
    if message["session__status"] in UNFINISHED:
        fold = log.fold(message["id"])
        message |= {"parts": fold.parts, "metadata": fold.metadata}
    return message | {"parts": resolve({message["id"]: message["parts"]}, user).parts[message["id"]]}


def _expire_imports() -> None:
    old = Import.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS))
    delete_in_turns(old.exclude(user__in=User.objects.preserved()))


register(
    Personal(
        model=Conversation,
        name="conversations",
        holds="The conversations that you take part in",
        subject="title_author",
        also=took_part,
        exported=(
            *("id", "title", "title_author", "model", "created_at"),
            *("temporary", "ever_shared", "holds_recall", "title_typed", "emptied"),
        ),
        withheld={"title_key": SEARCH_COPY},
        present=_own_title_only,
        erase=withdraw,
        erasure="Deleted if nobody else is in it or wrote in it. Otherwise it stays, without their title.",
        stage=Stage.CONVERSATIONS,
        searched=("title",),
        not_searched={"model": NOT_PROSE},
        redact_row=redaction.redact_title,
        erase_row=titles.clear_title,
        retention=Retention(retention.statement, retention.expire_conversations),
        columns={},
        pages=pages,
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
        stage=Stage.CONVERSATIONS,
        recipients=other_members,
        columns={},
    ),
    Personal(
        model=Message,
        name="messages",
        holds="Your messages, and the replies that you asked for",
        subject="author",
        exported=(
            *("id", "conversation", "author", "parent", "caller", "position", "client_id"),
            *("role", "model", "time_budget", "parts", "metadata", "created_at"),
            *("removed_before", "removed_after"),
        ),
        withheld={"text_key": SEARCH_COPY},
        related=("session__status",),
        present=_as_read,
        erase=withdraw,
        erasure="Deleted. Others' messages move up to the nearest one that is left.",
        stage=Stage.CONVERSATIONS,
        searched=("parts",),
        not_searched=dict.fromkeys(("client_id", "model", "metadata"), NOT_PROSE),
        part_of="caller",
        is_text=redaction.is_text,
        for_case=redaction.readable_messages,
        redact_row=redaction.redact_message,
        erase_row=redaction.erase_message,
        columns={},
    ),
    Personal(
        model=ReplySource,
        name="reply_sources",
        label="Records of what replies drew on",
        holds="Which other conversations and instructions your replies drew on",
        subject="reply__author",
        exported=("id", "reply", "kind", "source_id", "within"),
        stage=Stage.CONVERSATIONS,
        not_searched={"kind": NOT_PROSE},
        columns={},
        voids_export=False,
    ),
    Personal(
        model=Summary,
        name="summaries",
        holds="Summaries of long conversations that were made for your replies",
        subject="reply__author",
        exported=("id", "conversation", "reply", "last", "steps", "authors", "sources", "text", "created_at"),
        present=_own_words_only,
        erase=withdraw,
        erasure="Deleted, as is every summary that was made from one of their messages.",
        stage=Stage.CONVERSATIONS,
        searched=("text",),
        not_searched=dict.fromkeys(("authors", "sources"), NOT_PROSE),
        for_case=redaction.readable_summaries,
        columns={
            "Made": "created_at",
            "Summary": lambda row: row["text"] or "It holds other people's words.",
        },
    ),
    Personal(
        model=Attachment,
        name="attachments",
        holds="The files that you uploaded, and the text that was read from them",
        subject="user",
        exported=("id", "user", "message", "name", "media_type", "size", "file", "file_text", "created_at"),
        withheld=dict.fromkeys(("picture", "pieces"), "It belongs to a smaller copy of the file."),
        related=("file_text__text",),
        exported_as={"file_text__text": "text"},
        present=lambda row, _: row | {"file": row["file"] and path_in_export(row)},
        rows_per_fetch=FILES_PER_FETCH,
        erasure="Deleted, with their files.",
        stage=Stage.CONVERSATIONS,
        searched=("name", "text"),
        not_searched={"media_type": NOT_PROSE},
        part_of="message",
        redact_row=redaction.redact_attachment,
        erase_row=lambda attachment: attachment.delete(),  # a copy may share its file
        retention=Retention(lambda: FILES_KEPT, expire_unsent),
        columns={},
    ),
    Personal(
        model=FileText,
        name="file_texts",
        label="Records of how files were read",
        holds="How each of your files was read",
        subject="user",
        exported=("id", "user", "size", "encoding", "left_out"),
        withheld={
            "text": "It is exported, and searched in a case, with each attachment that has it.",
            "outline": "It holds only positions in the text.",
            "text_key": SEARCH_COPY,
        },
        rows_per_fetch=FILES_PER_FETCH,
        stage=Stage.CONVERSATIONS,
        not_searched=dict.fromkeys(("encoding", "left_out"), NOT_PROSE),
        columns={},
    ),
    Impersonal(
        model=Recognition,
        reason="The random ids of files that OCR has yet to read, and how far it has come.",
        fields_behind=("claim", "lease_expires_at"),
    ),
    Personal(
        model=StoredBytes,
        name="storage",
        holds="Running totals of the room that your messages and files take",
        subject="user",
        exported=("id", "user", "text_bytes", "file_bytes"),
        stays_behind="They are counted again as the rows arrive.",
        columns={},
        voids_export=False,
    ),
    Impersonal(
        model=Removal,
        reason="The random ids of deleted conversations whose rows are being removed.",
        fields_behind=("claim", "lease_expires_at"),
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
        stage=Stage.CONVERSATIONS,
        is_text=lambda path, _: path[-1] in ("name", "title", "message"),
        redact_row=store_values,  # its file goes when it ends
        retention=Retention(lambda: f"An import's summary is kept for {KEPT_DAYS} days.", _expire_imports),
        columns={"Time": "created_at", "State": "status"},
        voids_export=False,
    ),
    Personal(
        model=Link,
        name="links",
        holds="The read-only links that you made",
        subject="creator",
        exported=("id", "conversation", "creator", "message", "created_at"),
        withheld={"digest": "It is the hash of a secret."},
        erasure="Deleted. Their messages leave the links that others made.",
        stage=Stage.CONVERSATIONS,
        columns={"Made": "created_at", "Open": lambda link: working_links().filter(pk=link["id"]).exists()},
        recipients=link_readers,
    ),
    Impersonal(model=LinkPolicy, reason="Whether read-only links are allowed."),
)
