"""The SDK sends a file inside the message, as a data URL. No other URL is ever fetched."""

import binascii
import contextlib
import io
import re
from base64 import b64decode
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes
from uuid import UUID

from django.db.models import QuerySet

from accounts.models import User
from conversations.attachments.actions import check_count
from conversations.attachments.upload import upload
from conversations.models import Attachment
from plumbing.errors import DomainError

OURS = re.compile(r"(?:https?://[^/]+)?/api/attachments/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/")


@contextlib.contextmanager
def stored(user: User, parts: list[dict[str, str]]) -> Iterator[list[UUID]]:
    """The attachments' ids. What was uploaded here and then not sent is dropped again."""
    check_count(len(parts))
    ids, uploaded = [], []
    try:
        for part in parts:
            if ours := OURS.fullmatch(part["url"]):
                ids.append(UUID(ours[1]))
            else:
                uploaded.append(upload(user, part["filename"], io.BytesIO(_content(part["url"]))).pk)
                ids.append(uploaded[-1])
        yield ids
    finally:
        user.attachments.filter(pk__in=uploaded, message=None).delete()


def alike(some: QuerySet[Attachment], others: QuerySet[Attachment]) -> bool:
    """A file that comes again is stored again, so ids say nothing."""
    traits = ("name", "size", "text")
    return sorted(some.values_list(*traits)) == sorted(others.values_list(*traits))


def _content(url: str) -> bytes:
    head, comma, data = url.partition(",")
    if head.startswith("data:") and comma:
        with contextlib.suppress(binascii.Error, ValueError):
            return b64decode(data, validate=True) if head.endswith(";base64") else unquote_to_bytes(data)
    raise DomainError("bad_file", "A file's URL must be a data URL, or that of one of your attachments.")
