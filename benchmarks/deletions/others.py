"""People who chat meanwhile, and the longest that any of them had to wait."""

import asyncio
import contextlib
import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

import aiohttp

from benchmarks.provider import Call

TOKENS, GAP_SECONDS = 50, 0.02
SENT_AT = re.compile(r"@([0-9.]+) ")


@dataclass
class Waits:
    replies: int = 0
    failed: int = 0
    send: float = 0  # until the message was acknowledged
    start: float = 0  # from then until the provider was called
    token: float = 0  # from the provider to the reader, also for the ending


async def answer(call: Call) -> None:
    """Each token is the time at which it left."""
    call.respond()
    for _ in range(TOKENS):
        call.say(f"@{time.monotonic():.4f} ")
        await asyncio.sleep(GAP_SECONDS)
    call.finish()


class Other:
    def __init__(self, http: aiohttp.ClientSession, token: str) -> None:
        self._http, self._headers = http, {"Authorization": f"Bearer {token}"}

    async def chat(self, waits: Waits) -> None:
        """One new conversation, with one message and its whole reply. Nothing is tried twice."""
        waits.replies += 1
        try:
            conversation = await self._post("/api/conversations/", waits)
            sent = await self._post(
                f"/api/conversations/{conversation['id']}/messages/", waits, text="Hello?"
            )
            waits.failed += not await self._read(sent["reply"]["id"], waits)
        except aiohttp.ClientError:
            waits.failed += 1

    async def _post(self, path: str, waits: Waits, **body: str) -> dict:
        began = time.monotonic()
        async with self._http.post(path, json=body, headers=self._headers) as response:
            waits.send = max(waits.send, time.monotonic() - began)
            response.raise_for_status()
            return await response.json()

    async def _read(self, reply: str, waits: Waits) -> bool:
        tokens, finished, acknowledged = 0, False, time.monotonic()
        latest = acknowledged
        async with self._http.get(f"/api/messages/{reply}/stream/", headers=self._headers) as events:
            async for line in events.content:
                finished |= b'"finish"' in line
                for sent_at in SENT_AT.findall(line.decode()):
                    waits.token = max(waits.token, time.monotonic() - float(sent_at))
                    if not tokens:
                        waits.start = max(waits.start, float(sent_at) - acknowledged)
                    tokens, latest = tokens + 1, float(sent_at)
        waits.token = max(waits.token, time.monotonic() - latest - GAP_SECONDS)
        return finished and tokens >= TOKENS


@contextlib.asynccontextmanager
async def chatting(others: list[Other]) -> AsyncIterator[Waits]:
    waits, over = Waits(), asyncio.Event()

    async def keep_chatting(other: Other, delay: float) -> None:
        await asyncio.sleep(delay)
        while not over.is_set():
            await other.chat(waits)

    async with asyncio.TaskGroup() as group:
        for number, other in enumerate(others):
            group.create_task(keep_chatting(other, number / len(others)))
        await asyncio.sleep(1)
        yield waits
        over.set()
