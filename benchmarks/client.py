"""A user of the API who tries again, on any web process, until one of them answers."""

import asyncio
import contextlib
import random
from collections.abc import Sequence
from typing import Any, Self

import aiohttp

RETRY_SECONDS = 0.3
REQUEST_TIMEOUT = aiohttp.ClientTimeout(total=5)
TRY_AGAIN = (429, 503)
UNREACHABLE = (aiohttp.ClientError, ConnectionError, TimeoutError)


class WrongAnswer(Exception):
    """The server said something that no outage excuses."""


class Client:
    def __init__(self, token: str, urls: Sequence[str]) -> None:
        self.retries = 0
        self._token = token
        self._urls = urls

    async def __aenter__(self) -> Self:
        self.http = aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {self._token}"},
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(),
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.http.close()

    def url(self, path: str) -> str:
        return random.choice(self._urls) + path

    async def post(self, path: str, **body: object) -> Any:
        while True:
            with contextlib.suppress(*UNREACHABLE):
                async with self.http.post(self.url(path), json=body, timeout=REQUEST_TIMEOUT) as response:
                    if await accepted(response):
                        return await response.json(content_type=None)
            self.retries += 1
            await asyncio.sleep(RETRY_SECONDS)

    async def conversation(self) -> str:
        return (await self.post("/api/conversations/"))["id"]

    async def send(self, conversation: str, text: str, client_id: str) -> str:
        """Returns the reply's id. Every try carries the same `client_id`."""
        sent = await self.post(f"/api/conversations/{conversation}/messages/", text=text, id=client_id)
        return sent["reply"]["id"]

    async def stop(self, reply: str) -> None:
        await self.post(f"/api/messages/{reply}/stop/")


async def accepted(response: aiohttp.ClientResponse) -> bool:
    """False if the server says to try again."""
    if not response.ok and response.status not in TRY_AGAIN:
        raise WrongAnswer(f"{response.method} {response.url.path}: {response.status} {await response.text()}")
    return response.ok
