"""The part of an export that anyone can read: pages that need no network and run no script."""

import contextlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from pathlib import PurePosixPath
from typing import IO, Any, cast
from uuid import UUID

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join

from accounts.models import User
from conversations.models import Conversation, Message
from plumbing.privacy_registry import Personal, Row, personal_rules, registry

Counted = Callable[[Generator[Row, None, None]], Iterator[Row]]
Uploads = dict[str, Row]  # by id

MESSAGES_PER_PAGE = 1000
ROWS_SHOWN = 200
# These have a place of their own, or mean something only to a program.
NOT_TABULATED = (
    "conversations",
    "memberships",
    "messages",
    "attachments",
    "stream_sessions",
    "frames",
    "reply_sources",
)
# Where a field's own name would mean nothing to the reader.
HEADINGS = {
    "action_flag": "Action (1 added, 2 changed, 3 deleted)",
    "action_time": "Time",
    "at": "Time",
    "change_message": "What changed",
    "content_type__model": "Kind of item",
    "epoch": "Attempt",
    "expire_date": "Expires at",
    "extra_data": "What the provider sent",
    "group__name": "Group",
    "is_active": "Active",
    "is_staff": "May use the admin",
    "is_superuser": "Administrator",
    "object_id": "Item's id",
    "object_repr": "Item",
    "permission__name": "Permission",
    "uid": "Your id there",
}
SLOT = "<!-- rows -->"
STATUS_NOTES = {"failed": "failed", "canceled": "stopped", "complete": "", None: ""}


def write(
    archive: zipfile.ZipFile, user: UUID, manifest: dict[str, Any], counted: Counted, uploads: Uploads
) -> None:
    messages = counted(cast(Personal, registry[Message]).export(user, "conversation", "position"))
    with tempfile.TemporaryFile() as contents:
        for number, first in enumerate(messages, 1):
            page = chain([first], islice(messages, MESSAGES_PER_PAGE - 1))
            _write_page(archive, number, page, user, contents, uploads)
        contents.seek(0)
        context = {
            "manifest": manifest,
            "account": User.objects.get(pk=user),
            "uploads": {upload["file"]: upload for upload in uploads.values()}.values(),
            "tables": _tables(user, manifest),
        }
        with _page(archive, "index.html", "index.html", context) as index:
            shutil.copyfileobj(contents, index)


@contextlib.contextmanager
def _page(archive: zipfile.ZipFile, name: str, template: str, context: dict[str, Any]) -> Iterator[IO[bytes]]:
    """Gives the open file at the template's slot, for rows that are too many to render at once."""
    html = render_to_string(f"privacy/export/{template}", context | {"site_name": settings.SITE_NAME})
    before, after = html.split(SLOT)
    with archive.open(name, "w", force_zip64=True) as entry:
        entry.write(before.encode())
        yield entry
        entry.write(after.encode())


def _write_page(
    archive: zipfile.ZipFile,
    number: int,
    messages: Iterable[Row],
    user: UUID,
    contents: IO[bytes],
    uploads: Uploads,
) -> None:
    name = f"conversations/{number}.html"
    with _page(archive, name, "conversations.html", {"number": number}) as page:
        previous: Row | None = None
        for message in messages:
            if previous is None or previous["conversation"] != message["conversation"]:
                previous, pk = None, message["conversation"]
                title = _title(pk, user)
                page.write(format_html('<h2 id="{}" dir="auto">{}</h2>\n', pk, title).encode())
                link = '<li><a href="{}#{}" dir="auto">{}</a> <small>{}</small></li>\n'
                contents.write(format_html(link, name, pk, title, message["created_at"].date()).encode())
            page.write(_article(message, previous, uploads).encode())
            previous = previous if previous and message["caller"] else message


def _title(conversation: UUID, user: UUID) -> str:
    own = Conversation.objects.filter(pk=conversation, title_author=user).values_list("title", flat=True)
    return next(iter(own), "A conversation without a title of yours")


def _article(message: Row, previous: Row | None, uploads: Uploads) -> str:
    notes = [
        f"{message['created_at']:%Y-%m-%d %H:%M} UTC",
        STATUS_NOTES.get(message["session__status"], "unfinished"),
        message["metadata"].get("heading", ""),
    ]
    if message["caller"]:
        notes.append("a sub-agent, which an earlier reply called")
    elif previous and message["parent"] != previous["id"]:
        notes.append("begins another branch, or follows someone else's message")
    return format_html(
        '<article class="{}"><header><b>{}</b> {}</header>{}</article>\n',
        message["role"],
        "You" if message["role"] == Message.Role.USER else message["metadata"].get("model", "The model"),
        " · ".join(filter(None, notes)),
        format_html_join("", "{}", ((_part(part, uploads),) for part in message["parts"])),
    )


def _part(part: Row, uploads: Uploads) -> str:
    folded = '<details><summary>{}</summary><p dir="auto">{}</p></details>'
    match part["type"]:
        case "step-start" | "data-progress":
            return ""
        case "text":
            return format_html('<p dir="auto">{}</p>', part["text"])
        case "file" if (file := uploads.get(PurePosixPath(part["url"]).name)) and file["path"]:
            return format_html('<p><a href="../{}" dir="auto">{}</a></p>', file["path"], file["name"])
        case "reasoning":
            return format_html(folded, "Reasoning", part["text"])
    return format_html(folded, part["type"], json.dumps(part, indent=2, ensure_ascii=False))


def _tables(user: UUID, manifest: dict[str, Any]) -> list[dict[str, Any]]:
    """The small things, which a person can take in as tables. Ids mean nothing to them."""
    tables = []
    for rule, file in zip(personal_rules(), manifest["files"], strict=True):
        if file["rows"] and rule.name not in NOT_TABULATED:
            fields = (rule.model._meta.get_field(name) for name in rule.exported)
            plain = [
                field.name for field in fields if not (field.is_relation or field.name in ("id", "call"))
            ]
            columns = [*rule.related, *plain]
            keys = [rule.exported_as.get(name, name) for name in columns]
            rows = [[row[key] for key in keys] for row in islice(rule.export(user), ROWS_SHOWN)]
            headings = [HEADINGS.get(name, name.replace("_", " ").capitalize()) for name in columns]
            tables.append(file | {"headings": headings, "shown": rows})
    return tables[::-1]  # the account first
