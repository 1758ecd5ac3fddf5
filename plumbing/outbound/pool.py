"""Keeps connections open between requests, so that most need no TLS handshake.

Each event loop has one pool for each policy, which closes when the loop shuts down.

A server may close a kept connection at any moment. A request moves to another connection only if it is
certain that the server did not get it, since a model would otherwise answer twice and charge twice.
"""

import asyncio
import contextlib
import errno
import socket
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextvars import ContextVar
from typing import Any
from weakref import WeakSet

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

from plumbing.outbound.idle_socket import IdleSocket
from plumbing.outbound.policy import AddressRefused, Policy

IDLE_SECONDS = 30  # well below the time after which routers forget a connection and tell nobody
ENDING_SECONDS = 1  # for the end of a response whose reader has all that it wants


@contextlib.asynccontextmanager
async def request(
    policy: Policy, method: str, url: URL, headers: Mapping[str, str], body: bytes | None = None
) -> AsyncIterator[aiohttp.ClientResponse]:
    """Leaving the block never waits. If it is left by an error or a cancellation, that hangs up at once."""
    pool = await _pool_for(policy)
    response = await pool.send(method, url, headers, body)
    try:
        yield response
    except BaseException:
        _hang_up(response)
        raise
    pool.keep_once_ended(response)


def _hang_up(response: aiohttp.ClientResponse) -> None:
    """A response that has ended has no connection any more, so another request's is never touched."""
    transport = response.connection and response.connection.transport
    if transport and not transport.is_closing():
        transport.abort()  # closing would wait for the server's side of the TLS shutdown
    response.close()


class _Attempt(contextlib.ExitStack):
    """One try at sending a request."""

    reused: IdleSocket | None = None

    def was_never_received(self, error: aiohttp.ClientError) -> bool:
        """A reset proves nothing: a server that crashes may have read more than it has acknowledged."""
        is_broken_pipe = isinstance(error, OSError) and error.errno == errno.EPIPE
        was_orderly = is_broken_pipe or isinstance(error, aiohttp.ServerDisconnectedError)
        return was_orderly and self.reused is not None and self.reused.took_nothing()


_attempt: ContextVar[_Attempt] = ContextVar("attempt")


class _Connector(aiohttp.TCPConnector):
    def __init__(self, policy: Policy) -> None:
        super().__init__(
            limit=0,  # a reply holds its connection for minutes, so none may wait for another's
            keepalive_timeout=IDLE_SECONDS,
            use_dns_cache=False,  # a container that restarts comes back at another address
            socket_factory=self._checked_socket,
        )
        self._policy = policy
        self._used: WeakSet[Any] = WeakSet()

    def _checked_socket(self, address_info: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = address_info
        if not self._policy.allows(str(address[0])):
            raise AddressRefused
        return socket.socket(family, kind, protocol)

    async def connect(self, *arguments: Any, **options: Any) -> Connection:
        """Passes over the kept connections that the server has closed."""
        attempt = _attempt.get()
        attempt.reused = None
        while True:
            connection = await super().connect(*arguments, **options)
            if connection.protocol not in self._used:
                self._used.add(connection.protocol)
                return connection
            if duplicate := _duplicate_socket(connection):
                idle = IdleSocket(duplicate)
                if not idle.is_closing():
                    attempt.enter_context(duplicate)
                    attempt.reused = idle
                    return connection
                duplicate.close()
            connection.close()


def _duplicate_socket(connection: Connection) -> socket.socket | None:
    """None if the socket is gone, which a TLS transport learns one turn of the loop later."""
    original = connection.transport and connection.transport.get_extra_info("socket")
    try:
        return original.dup() if original else None
    except OSError:
        return None


class _Pool:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._ending: dict[aiohttp.ClientResponse, asyncio.TimerHandle] = {}
        self._session = aiohttp.ClientSession(
            connector=_Connector(policy),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=policy.connect_seconds),
        )

    async def send(
        self, method: str, url: URL, headers: Mapping[str, str], body: bytes | None
    ) -> aiohttp.ClientResponse:
        while True:  # each further round has used up a kept connection, and a new one gets a single try
            with _Attempt() as attempt:
                attempt.callback(_attempt.reset, _attempt.set(attempt))
                try:
                    return await self._session.request(
                        method,
                        url,
                        data=None if body is None else aiohttp.BytesPayload(body),
                        headers=headers,
                        proxy=self._policy.proxy_for(url),
                        allow_redirects=self._policy.redirects > 0,
                        max_redirects=self._policy.redirects + 1,  # it counts the one that it refuses
                    )
                except aiohttp.ClientError as error:
                    if not attempt.was_never_received(error):
                        raise

    def keep_once_ended(self, response: aiohttp.ClientResponse) -> None:
        """aiohttp takes the connection back when the response's last byte comes, with nobody reading."""
        if connection := response.connection:
            self._ending[response] = asyncio.get_running_loop().call_later(ENDING_SECONDS, _hang_up, response)
            connection.add_callback(lambda: self._ending.pop(response).cancel())

    async def close(self) -> None:
        for response in list(self._ending):
            _hang_up(response)
        await self._session.close()


_pools: dict[tuple[asyncio.AbstractEventLoop, Policy], tuple[_Pool, AsyncGenerator[None, None]]] = {}


async def _pool_for(policy: Policy) -> _Pool:
    key = asyncio.get_running_loop(), policy
    if key not in _pools:
        pool = _Pool(policy)

        async def close_with_loop() -> AsyncGenerator[None, None]:
            """A loop has no hook for its shutdown, but it does close the generators that it has started."""
            try:
                yield
            finally:
                del _pools[key]
                await pool.close()

        closer = close_with_loop()
        _pools[key] = pool, closer
        await anext(closer)
    return _pools[key][0]
