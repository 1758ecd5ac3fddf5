"""A stream as server-sent events."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncGenerator
from typing import Any
from uuid import UUID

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


def event_stream(request: HttpRequest, credential: Credential, stream: UUID) -> StreamingHttpResponse:
    """For a sync view. Whatever can be refused is raised here, while there is still a status to send."""
    cursor = _cursor(request)
    reader.check_join(credential.user_id, stream, cursor)
    Runtime.current().audience.check_room(credential)
    connection.close()  # the response may last an hour, and must not hold one of the pool's connections
    return StreamingHttpResponse(
        _body(credential, stream, cursor), content_type="text/event-stream", headers=HEADERS
    )


def _cursor(request: HttpRequest) -> int:
    last_seen = request.headers.get("Last-Event-ID")
    number = last_seen or request.GET.get("cursor", "0")
    if not re.fullmatch("[0-9]{1,9}", number):
        raise BadCursor
    return int(number) + bool(last_seen)


async def _body(credential: Credential, stream: UUID, cursor: int) -> AsyncGenerator[bytes, None]:
    yield KEEP_ALIVE  # sends the headers
    try:
        async with contextlib.aclosing(_events(credential, stream, cursor)) as events:
            async for event in events:
                yield event
    except StreamError as error:
        # Named, and with no [DONE] after it, so that no client takes it for a frame or for the end.
        yield f"event: error\ndata: {json.dumps({'error': error.as_json()})}\n\n".encode()


async def _events(credential: Credential, stream: UUID, cursor: int) -> AsyncGenerator[bytes, None]:
    runtime = Runtime.current()
    revoked = asyncio.get_running_loop().create_future()
    viewer = Viewer(credential, on_signed_out=revoked.cancel, watching={stream: revoked.cancel})
    with runtime.audience.admitting(viewer):
        async with contextlib.aclosing(reader.read(runtime.hub, credential.user_id, stream, cursor)) as items:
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
                yield b"".join(b"id: %d\ndata: %b\n\n" % event for event in enumerate(item.split(), item.seq))
    yield DONE


async def _either(*futures: asyncio.Future[Any]) -> bool:
    done, _ = await asyncio.wait(futures, timeout=KEEP_ALIVE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
