"""A stream as server-sent events."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import msgspec
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse

from streams import reader
from streams.audience import Credential, Viewer
from streams.batch import Batch
from streams.errors import BadCursor, NotFound, StreamError
from streams.runtime import Runtime

KEEP_ALIVE_SECONDS = 15
KEEP_ALIVE = b": keep-alive\n\n"  # proxies close a stream that is silent
DONE = b"data: [DONE]\n\n"
HEADERS = {
    "Cache-Control": "no-cache, no-store",
    "X-Accel-Buffering": "no",
    "x-vercel-ai-ui-message-stream": "v1",
}


@dataclass(frozen=True)
class Reading:
    stream: UUID
    cursor: int = 0
    until_pause: bool = False  # it is done when the stream waits, too
    without: frozenset[str] = frozenset()  # types of frame


class _Typed(msgspec.Struct):
    type: str


def event_stream(credential: Credential, reading: Reading) -> StreamingHttpResponse:
    """For a sync view. Whatever can be refused is raised here, while there is still a status to send."""
    reader.check_join(credential.user_id, reading.stream, reading.cursor)
    Runtime.current().audience.check_room(credential)
    connection.close()  # the response may last an hour, and must not hold one of the pool's connections
    return StreamingHttpResponse(
        _body(credential, reading), content_type="text/event-stream", headers=HEADERS
    )


def cursor_of(request: HttpRequest) -> int:
    last_seen = request.headers.get("Last-Event-ID")
    number = last_seen or request.GET.get("cursor", "0")
    if not re.fullmatch("[0-9]{1,9}", number):
        raise BadCursor
    return int(number) + bool(last_seen)


async def _body(credential: Credential, reading: Reading) -> AsyncGenerator[bytes, None]:
    yield KEEP_ALIVE  # sends the headers
    try:
        async with contextlib.aclosing(_events(credential, reading)) as events:
            async for event in events:
                yield event
    except StreamError as error:
        # Named, and with no [DONE] after it, so that no client takes it for a frame or for the end.
        yield f"event: error\ndata: {json.dumps({'error': error.as_json()})}\n\n".encode()


async def _events(credential: Credential, reading: Reading) -> AsyncGenerator[bytes, None]:
    runtime = Runtime.current()
    revoked = asyncio.get_running_loop().create_future()
    viewer = Viewer(credential, on_signed_out=revoked.cancel, watching={reading.stream: revoked.cancel})
    items = reader.read(
        runtime.hub, credential.user_id, reading.stream, reading.cursor, until_pause=reading.until_pause
    )
    with runtime.audience.admitting(viewer):
        async with contextlib.aclosing(items):
            while True:
                upcoming = asyncio.ensure_future(anext(items))
                try:
                    while not await _either(upcoming, revoked):
                        yield KEEP_ALIVE
                finally:
                    upcoming.cancel()
                    await asyncio.gather(upcoming, return_exceptions=True)
                if revoked.done():
                    raise NotFound
                if not isinstance(item := upcoming.result(), Batch):
                    break
                yield _render(item, reading.without)
    yield DONE


def _render(batch: Batch, without: frozenset[str]) -> bytes:
    return b"".join(
        b"id: %d\ndata: %b\n\n" % (seq, frame)
        for seq, frame in enumerate(batch.split(), batch.seq)
        if not (without and msgspec.json.decode(frame, type=_Typed).type in without)
    )


async def _either(*futures: asyncio.Future[Any]) -> bool:
    done, _ = await asyncio.wait(futures, timeout=KEEP_ALIVE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
