"""The SDK sends a file inside the message, as a data URL. No other URL is ever fetched."""

import binascii
import contextlib
import hashlib
import io
import re
from base64 import b64decode
from collections.abc import Iterator, Sequence
from urllib.parse import unquote_to_bytes
from uuid import UUID

from accounts.models import User
from conversations.attachments.actions import check_count, url_of
from conversations.attachments.upload import upload
from conversations.models import Attachment, Message
from plumbing.errors import DomainError

OURS = re.compile(r"(?:https?://[^/]+)?/api/attachments/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/")


@contextlib.contextmanager
def stored(user: User, parts: list[dict[str, str]], languages: Sequence[str]) -> Iterator[list[UUID]]:
    """The attachments' ids. What was uploaded here and then not sent is dropped again."""
    check_count(len(parts))
    ids, uploaded = [], []
    try:
        for part in parts:
            if ours := OURS.fullmatch(part["url"]):
                ids.append(UUID(ours[1]))
            else:
                body = io.BytesIO(_content(part["url"]))
                uploaded.append(upload(user, part["filename"], body, languages).pk)
                ids.append(uploaded[-1])
        yield ids
    finally:
        user.attachments.filter(pk__in=uploaded, message=None).delete()


def are_those_of(message: Message, user: User, ids: list[UUID]) -> bool:
    """Whether the message has these files, in this order. One that comes again is stored under a new id."""
    sent = {url_of(each): each for each in message.attachments.all()}
    given = user.attachments.in_bulk(ids)
    old = [sent.get(part["url"]) for part in message.parts if part["type"] == "file"]
    new = [given.get(pk) for pk in dict.fromkeys(ids)]
    return len(old) == len(new) and all(map(_is_same, old, new))


def _is_same(one: Attachment | None, other: Attachment | None) -> bool:
    if not (one and other) or (one.name, one.size) != (other.name, other.size):
        return False
    with contextlib.suppress(FileNotFoundError):
        return one.file.name == other.file.name or _digest(one) == _digest(other)
    return False


def _digest(attachment: Attachment) -> bytes:
    digest = hashlib.sha256()
    with attachment.file.storage.open(str(attachment.file.name)) as stored:
        for chunk in stored.chunks():
            digest.update(chunk)
    return digest.digest()


def _content(url: str) -> bytes:
    head, comma, data = url.partition(",")
    if head.startswith("data:") and comma:
        with contextlib.suppress(binascii.Error, ValueError):
            return b64decode(data, validate=True) if head.endswith(";base64") else unquote_to_bytes(data)
    raise DomainError("bad_file", "A file's URL must be a data URL, or that of one of your attachments.")
