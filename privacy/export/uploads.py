"""The files that a user uploaded, in their export."""

import shutil
import zipfile
from collections.abc import Generator, Iterable
from uuid import UUID

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from conversations.attachments.names import path_in_export
from conversations.models import Attachment
from plumbing.privacy_registry import Row


def stored(user: UUID) -> QuerySet[Attachment]:
    """A redacted one has no file."""
    return Attachment.objects.filter(user=user).exclude(file="")


def listed(user: UUID) -> Generator[Row, None, None]:
    rows = stored(user).order_by("created_at")
    yield from map(dict, rows.values("id", "name", "file", "size", "created_at").iterator())


def write(archive: zipfile.ZipFile, attachments: Iterable[Row]) -> dict[str, Row]:
    """Returns each attachment by its id, with a `path` if its file was there: storage has no snapshot."""
    found: dict[str, bool] = {}
    written = {}
    for attachment in attachments:
        if (path := path_in_export(attachment)) not in found:  # the copy in an edited message shares its file
            found[path] = _copy(attachment["file"], archive, path)
        written[str(attachment["id"])] = attachment | {"path": path if found[path] else ""}
    return written


def _copy(name: str, archive: zipfile.ZipFile, path: str) -> bool:
    try:
        file = default_storage.open(name)
    except FileNotFoundError:
        return False
    with file, archive.open(path, "w") as entry:
        shutil.copyfileobj(file, entry)
    return True
