"""A file as everyone but its uploader gets it: no photo notes its place or its time.

The copy is made when it is first asked for, so a file that nobody else opens costs nothing more. It is
stored after a line with its media type and size, which tells a whole copy from one that is half written.
"""

import contextlib
import io
from dataclasses import dataclass
from typing import IO
from uuid import UUID

import structlog
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from conversations.attachments import discarding, pictures, reading
from conversations.models import Attachment
from extraction import refusals
from extraction.copies.base64_runs import without_encoded_files
from plumbing.database import release_connection
from plumbing.errors import Forbidden

logger = structlog.get_logger(__name__)

HEADER_BYTES = 100
TEXT = "text/plain"


@dataclass(frozen=True)
class SharedCopy:
    file: IO[bytes]  # open, at the start of the content
    media_type: str
    size: int


def needs_shared_copy(attachment: Attachment, reader: UUID) -> bool:
    return attachment.user_id != reader


def text_for(attachment: Attachment, reader: UUID) -> str:
    """A text can hold a whole photo, as a data URL."""
    return (
        without_encoded_files(attachment.text) if needs_shared_copy(attachment, reader) else attachment.text
    )


def open_shared_copy(attachment: Attachment, reader: UUID) -> SharedCopy:
    """Blocks its thread. Raises `FileNotFoundError` if the file is missing from the storage."""
    release_connection()
    name = discarding.shared_copy_name(str(attachment.file.name))
    if found := _open(name):
        return found
    try:
        media_type, content = _make(attachment, reader)
    except refusals.FileRefused as refusal:  # not stored, since a quieter moment may be enough for the copy
        logger.warning("shared_copy_not_made", attachment=str(attachment.pk), code=refusal.code)
        return _text_instead(attachment, reader)
    try:
        _store(name, f"{media_type} {len(content)}\n".encode() + content)
    except Exception as error:  # each kind of storage has errors of its own, and the reader can do without
        logger.warning("shared_copy_not_stored", attachment=str(attachment.pk), error=type(error).__name__)
    if not Attachment.objects.filter(file=attachment.file.name).exists():  # it was deleted meanwhile
        discarding.discard(attachment)
    release_connection()
    return SharedCopy(io.BytesIO(content), media_type, len(content))


def _text_instead(attachment: Attachment, reader: UUID) -> SharedCopy:
    text = text_for(attachment, reader).encode()
    if not text:
        raise Forbidden(
            "Only the person who added this file can download it, "
            "because it could hold a photo or a film that notes where it was taken."
        )
    return SharedCopy(io.BytesIO(text), TEXT, len(text))


def _open(name: str) -> SharedCopy | None:
    with contextlib.suppress(FileNotFoundError, ValueError), contextlib.ExitStack() as closing:
        stored = closing.enter_context(default_storage.open(name))
        header = stored.readline(HEADER_BYTES)
        media_type, size = header.decode().split()
        if stored.size == len(header) + int(size):
            closing.pop_all()
            return SharedCopy(stored, media_type, int(size))
    return None


def _make(attachment: Attachment, reader: UUID) -> tuple[str, bytes]:
    with reading.local_copy(attachment) as file:
        if not attachment.is_image:
            copy = reading.copy_document(file, reader)
            return copy.media_type or attachment.media_type, copy.data
        try:
            copy = reading.copy_image(file, reader)
        except refusals.FileRefused:  # too large to draw again, or broken after its first frame
            if attachment.pieces > 1:  # the first would pass for the whole
                raise
            return pictures.pictures_of(attachment)[0]
    return copy.media_type, copy.data


def _store(name: str, content: bytes) -> None:
    default_storage.delete(name)
    saved = default_storage.save(name, ContentFile(content))
    if saved != name:  # several members open a new photo at once, and another took the name
        default_storage.delete(saved)
