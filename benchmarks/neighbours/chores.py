"""The big things that one user can set off. Each returns when it is done, and raises if it failed."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable

import aiohttp

from benchmarks.installation import Installation
from benchmarks.load.contenders import until_end
from benchmarks.scale.shape import WORDS, shell
from tests.conversations.imports.exports import chain, chatgpt

Chore = Callable[[], Awaitable[None]]

LOG_FRAMES = 100_000
IMPORTED_MESSAGES = 10_000
POLL_SECONDS = 1
PASSWORD = "a neighbour's password"

# The log is marked as compacted, so that it keeps a row for each frame: the worst case for a join.
PREPARE = """
from django.db import connection
from django.contrib.auth.hashers import make_password
from accounts.credentials import from_header
from accounts.models import User
from benchmarks.load import logs
from streams.models import StreamSession
if connection.vendor == "postgresql":
    connection.cursor().execute("SET idle_in_transaction_session_timeout = 0")
user, _ = from_header("Bearer {token}")
user.username = "user0"
user.save()
User.objects.filter(pk=user.pk).update(password=make_password({password!r}))  # which leaves the token valid
StreamSession.objects.filter(pk=(log := logs.write(logs.tokens({frames})))).update(log="compact")
print(log)
"""
# A worker does this only every ten minutes, so a process of its own stands in.
PURGE = """
from conversations.actions import destroy_conversation
from conversations.models import Member
from conversations.search.upkeep import purge_indexes
destroy_conversation(Member.objects.filter(user__username="member1").first().conversation_id)
purge_indexes()
"""


class Neighbour:
    def __init__(self, installation: Installation, token: str) -> None:
        self._installation, self._token = installation, token
        self._headers = {"Authorization": f"Bearer {token}"}

    def prepare(self) -> None:
        self._log = shell(
            self._installation, PREPARE.format(token=self._token, password=PASSWORD, frames=LOG_FRAMES)
        )
        keys = range(IMPORTED_MESSAGES // 20)
        self._file = json.dumps([_chat(key) for key in keys]).encode()

    def chores(self, browser: aiohttp.ClientSession) -> dict[str, Chore]:
        self._browser = browser
        return {
            "an export": self._export,
            f"an import of {IMPORTED_MESSAGES:,} messages": self._import,
            f"joining {LOG_FRAMES:,} frames": self._join,
            "a purge of the search index": lambda: asyncio.to_thread(shell, self._installation, PURGE),
        }

    async def _export(self) -> None:
        for _ in ("sign in", "confirm the password"):
            async with self._browser.get(page := "/settings/export/") as landing:
                if landing.history:
                    await self._submit(landing.url.path_qs, login="user0", password=PASSWORD)
        await self._submit(page)
        html = "<progress"
        while "<progress" in html:
            await asyncio.sleep(POLL_SECONDS)
            html = await self._read(page)
        if "Available until" not in html or "could not be prepared" in html:
            raise RuntimeError("The export failed.")

    async def _import(self) -> None:
        file = self._file.replace(b"CHAT", uuid.uuid4().hex.encode())  # or they would be here already
        async with self._browser.post("/api/imports/", data=file, headers=self._headers) as response:
            response.raise_for_status()
            job = await response.json()
        while job["status"] == "pending":
            await asyncio.sleep(POLL_SECONDS)
            job = json.loads(await self._read(f"/api/imports/{job['id']}/"))
        if job["summary"]["messages"] != IMPORTED_MESSAGES:
            raise RuntimeError(f"The import failed: {job}")

    async def _join(self) -> None:
        socket = await self._browser.ws_connect("/ws/", headers=self._headers)
        await socket.send_json({"type": "join", "stream": self._log, "cursor": 0})
        if sum([message.count('"text-delta"') async for message in until_end(socket)]) != LOG_FRAMES:
            raise RuntimeError("Not every frame arrived.")

    async def _read(self, path: str) -> str:
        async with self._browser.get(path, headers=self._headers, raise_for_status=True) as response:
            return await response.text()

    async def _submit(self, path: str, **fields: str) -> None:
        [csrf] = [cookie.value for cookie in self._browser.cookie_jar if cookie.key == "csrftoken"]
        async with self._browser.post(path, data=fields, headers={"X-CSRFToken": csrf}) as response:
            response.raise_for_status()


def _chat(key: int) -> dict[str, object]:
    story = [(*turn[:3], " ".join(WORDS[key + n :: 200]), "") for n, turn in enumerate(chain(20))]
    return chatgpt(story, key=f"CHAT{key}", current="m19")
