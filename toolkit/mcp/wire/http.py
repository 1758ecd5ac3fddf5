"""A server that is reached over streamable HTTP or the older SSE, under the outbound policy."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from yarl import URL

from plumbing.outbound.policy import SERVICES
from toolkit.mcp.config import MESSAGE_BYTES, Server

FAREWELL_SECONDS = 2


class LinkLocal(httpx2.ConnectError):
    pass


class TooLong(httpx2.ReadError):
    pass


class _Transport(httpx2.AsyncHTTPTransport):
    """All users share the client, so it keeps no cookie from a call, or from the resuming of one.

    It keeps those from the handshake and from listings, which a load balancer may need.
    """

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        is_of_a_call = b'"tools/call"' in await request.aread() or "Last-Event-ID" in request.headers
        response = await super().handle_async_request(request)
        if is_of_a_call:
            for name in ("Set-Cookie", "Set-Cookie2"):
                response.headers.pop(name, None)
        return response


@asynccontextmanager
async def transport(server: Server, statuses: list[int]) -> AsyncIterator[Any]:
    """Keeps the status of the latest POST in `statuses`, since the client's errors leave it out."""

    async def received(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            statuses[:] = [response.status_code]
            response.stream = _Bounded(response.stream)
        elif server.type == "sse":  # there, a GET comes first
            statuses[:] = [response.status_code]

    connections = await asyncio.to_thread(  # it reads the system's certificates
        _Transport,
        proxy=SERVICES.proxy_for(URL(server.url)),
        limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),  # a stale one loses a call
    )
    client = httpx2.AsyncClient(
        transport=connections,
        trust_env=False,
        headers={"Accept-Encoding": "identity"} | server.headers,
        timeout=httpx2.Timeout(None, connect=SERVICES.connect_seconds),
        max_redirects=SERVICES.redirects,
        event_hooks={"request": [_sending], "response": [received]},
    )
    if server.type == "sse":
        async with sse_client(
            server.url, httpx_client_factory=lambda *_, **__: client, max_sse_event_size=MESSAGE_BYTES
        ) as streams:
            yield streams
        return
    async with (
        client,
        streamable_http_client(
            server.url, http_client=client, max_sse_event_size=MESSAGE_BYTES, keep_open_on_network_error=True
        ) as streams,
    ):
        yield streams


async def _sending(request: httpx2.Request) -> None:
    request.extensions["trace"] = _refuse_link_local
    if request.method == "DELETE":
        request.extensions["timeout"] = httpx2.Timeout(FAREWELL_SECONDS).as_dict()


async def _refuse_link_local(event: str, details: dict[str, Any]) -> None:
    """Sees the address that the name led to, before a byte is sent there."""
    if event.endswith(".connect_tcp.complete"):
        stream = details["return_value"]
        if not SERVICES.allows(stream.get_extra_info("server_addr")[0]):
            await stream.aclose()
            raise LinkLocal("link-local address")


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MESSAGE_BYTES:
                raise TooLong("the response is too long")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
