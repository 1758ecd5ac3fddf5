"""A stream as server-sent events."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncGenerator
from dataclasses import KW_ONLY, dataclass
from uuid import UUID

import msgspec
from django.http import HttpRequest, StreamingHttpResponse

from plumbing import database
from plumbing.errors import DomainError
from streams.batch import Batch
from streams.errors import BadCursor, NoSuchStream
from streams.readers import reader
from streams.readers.audience import Credential, Viewer
from streams.runtime import Runtime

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
    _: KW_ONLY
    until_pause: bool = False  # it is done when the stream waits, too
    without: frozenset[str] = frozenset()  # types of frame


class _Typed(msgspec.Struct):
    type: str


def event_stream(credential: Credential, reading: Reading) -> StreamingHttpResponse:
    """For a sync view. Whatever can be refused is raised here, while there is still a status to send."""
    reader.check_join(credential.user_id, reading.stream, reading.cursor)
    Runtime.current().audience.check_room(credential)
    database.release_connection()  # the response may last an hour
    return StreamingHttpResponse(
        _body(credential, reading), content_type="text/event-stream", headers=HEADERS
    )


def cursor_of(request: HttpRequest) -> int:
    last_seen = request.headers.get("Last-Event-ID")
    number = last_seen or request.GET.get("cursor", "0")
    if not re.fullmatch("[0-9]{1,9}", number):
        raise BadCursor
    if last_seen:
        return int(number) + 1
    return int(number)


async def _body(credential: Credential, reading: Reading) -> AsyncGenerator[bytes, None]:
    yield KEEP_ALIVE  # sends the headers
    try:
        async with contextlib.aclosing(_events(credential, reading)) as events:
            async for event in events:
                yield event
    except DomainError as error:
        # Named, and with no [DONE] after it, so that no client takes it for a frame or for the end.
        yield f"event: error\ndata: {json.dumps({'error': error.as_json()})}\n\n".encode()


async def _events(credential: Credential, reading: Reading) -> AsyncGenerator[bytes, None]:
    runtime, revoked = Runtime.current(), asyncio.Event()

    def revoke() -> None:
        revoked.set()
        runtime.hub.wake(reading.stream)

    place = (credential.user_id, reading.stream, reading.cursor)
    items = reader.read(runtime.hub, *place, until_pause=reading.until_pause, nudges=True)
    with runtime.audience.admitting(
        Viewer(credential, on_signed_out=revoke, watching={reading.stream: revoke})
    ):
        async with contextlib.aclosing(items):
            async for item in items:
                if revoked.is_set():
                    raise NoSuchStream
                if isinstance(item, Batch):
                    yield _render(item, reading.without) if item.count else KEEP_ALIVE
    yield DONE


def _render(batch: Batch, without: frozenset[str]) -> bytes:
    return b"".join(
        b"id: %d\ndata: %b\n\n" % (seq, frame)
        for seq, frame in enumerate(batch.split(), batch.seq)
        if not (without and msgspec.json.decode(frame, type=_Typed).type in without)
    )
