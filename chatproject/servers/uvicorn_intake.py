"""Takes a request's body from uvicorn, and refuses it as it arrives."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator
from typing import IO, Any

from django.http import HttpResponse

from chatproject.errors import error_response
from chatproject.servers import bodies
from chatproject.servers.timeouts import LINGER_SECONDS, SILENCE_SECONDS
from streams.asgi import Application

IN_MEMORY_BYTES = 100_000


class Abandoned(Exception):
    """The client left in the middle of its body."""


def with_bounded_bodies(application: Application) -> Application:
    async def bounded(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await application(scope, receive, send)
            return
        pieces = _pieces(receive)
        with contextlib.suppress(Abandoned), tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
            if refusal := await _take(scope, pieces, file):
                with contextlib.suppress(OSError):
                    file.close()
                await _refuse(refusal, pieces, send)
            else:
                await application(scope | {"body_file": file}, _after_the_body(receive), send)

    return bounded


async def _take(scope: Any, pieces: AsyncIterator[bytes], file: IO[bytes]) -> HttpResponse | None:
    """Returns the refusal, if any. uvicorn answers `Expect: 100-continue` only when a piece is asked for."""
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    length = None if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))
    allowance = bodies.Allowance(scope["raw_path"].decode("latin-1"), length)
    if allowance.needs_review:
        await allowance.review(headers.get(b"authorization", ""), headers.get(b"cookie", ""))
    if refusal := allowance.refusal():
        return refusal
    try:
        async for piece in pieces:
            if refusal := allowance.count(piece):
                return refusal
            file.write(piece)
        file.seek(0)
    except TimeoutError:
        return error_response(
            408, "bad_request", f"Nothing more of the body came for {SILENCE_SECONDS} seconds."
        )
    except OSError:
        return bodies.disk_full()
    return None


async def _pieces(receive: Any) -> AsyncIterator[bytes]:
    message: dict[str, Any] = {"more_body": True}
    while message["more_body"]:
        async with asyncio.timeout(SILENCE_SECONDS):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise Abandoned
        yield message["body"]


async def _refuse(response: HttpResponse, rest: AsyncIterator[bytes], send: Any) -> None:
    response["Content-Length"], response["Connection"] = len(response.content), "close"
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content, "more_body": True})
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            async for _ in rest:
                pass
    await send({"type": "http.response.body"})


def _after_the_body(receive: Any) -> Any:
    """Django still asks for the body, and then listens for the client's leaving."""
    unread = [{"type": "http.request"}]

    async def resumed() -> Any:
        return unread.pop() if unread else await receive()

    return resumed
