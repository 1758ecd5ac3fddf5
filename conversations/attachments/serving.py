"""Hands a stored file over piece by piece, holding neither it nor a database connection."""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import IO

from django.db.models.fields.files import FieldFile
from django.http import StreamingHttpResponse

from plumbing.database import release_connection

CHUNK_BYTES = 2**18
# Should a browser show one as a page all the same, it can run and load nothing.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
}

Opener = Callable[[], IO[bytes]]


def file_response(file: FieldFile, media_type: str, headers: dict[str, str]) -> StreamingHttpResponse:
    release_connection()
    return bytes_response(partial(file.storage.open, str(file.name)), file.size, media_type, headers)


def bytes_response(
    opener: Opener, size: int, media_type: str, headers: dict[str, str]
) -> StreamingHttpResponse:
    headers = headers | {"Content-Length": str(size)}
    return StreamingHttpResponse(_chunks(opener), content_type=media_type, headers=headers)


async def _chunks(opener: Opener) -> AsyncIterator[bytes]:
    """Asynchronous, since under ASGI Django reads any other iterator into memory whole."""
    with await asyncio.to_thread(opener) as stored:
        while chunk := await asyncio.to_thread(stored.read, CHUNK_BYTES):
            yield chunk
