"""Hands a stored file over piece by piece, holding neither it nor a database connection."""

import asyncio
from collections.abc import AsyncIterator

from django.db.models.fields.files import FieldFile
from django.http import StreamingHttpResponse

from streams.database import release_connection

CHUNK_BYTES = 2**18


def file_response(file: FieldFile, media_type: str, headers: dict[str, str]) -> StreamingHttpResponse:
    release_connection()
    headers = headers | {"Content-Length": str(file.size)}
    return StreamingHttpResponse(_chunks(file), content_type=media_type, headers=headers)


async def _chunks(file: FieldFile) -> AsyncIterator[bytes]:
    """Asynchronous, since under ASGI Django reads any other iterator into memory whole."""
    with await asyncio.to_thread(file.storage.open, str(file.name)) as stored:
        while chunk := await asyncio.to_thread(stored.read, CHUNK_BYTES):
            yield chunk
