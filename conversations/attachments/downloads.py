"""Hands a stored file over piece by piece, holding neither it nor a database connection."""

import asyncio
from collections.abc import AsyncIterator

from django.db import connection
from django.db.models.fields.files import FieldFile
from django.http import StreamingHttpResponse

CHUNK_BYTES = 2**18


def release_connection() -> None:
    """Before slow work, which must not hold one of the pool's connections."""
    if not connection.in_atomic_block:
        connection.close()


def download(file: FieldFile, media_type: str, headers: dict[str, str]) -> StreamingHttpResponse:
    release_connection()
    headers = headers | {"Content-Length": str(file.size)}
    return StreamingHttpResponse(_chunks(file), content_type=media_type, headers=headers)


async def _chunks(file: FieldFile) -> AsyncIterator[bytes]:
    """Asynchronous, since under ASGI Django reads any other iterator into memory whole."""
    with await asyncio.to_thread(file.storage.open, str(file.name)) as stored:
        while chunk := await asyncio.to_thread(stored.read, CHUNK_BYTES):
            yield chunk
