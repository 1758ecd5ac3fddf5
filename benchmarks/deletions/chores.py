"""The deletions. Each returns when it is done, and raises if it failed."""

import asyncio
import contextlib
import sqlite3
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import aiohttp
import psycopg

from benchmarks.deletions.others import Other, Waits
from benchmarks.installation import Installation
from benchmarks.scale.shape import shell

LONG_CONVERSATION = 8000
PASSWORD = "a leaver's password"
PATIENCE_SECONDS = 900

PREPARE = """
import random
from django.contrib.auth.hashers import make_password
from accounts.credentials import from_header
from accounts.models import User
from benchmarks.scale.shape import WORDS
from conversations.models import Conversation, Member, Message
from conversations.search import search_key
user, _ = from_header("Bearer {token}")
user.username = "leaver"
user.save()
User.objects.filter(pk=user.pk).update(password=make_password({password!r}))  # which leaves the token valid
conversation, messages = Conversation.objects.create(), []
for position in range(1, {length} + 1):
    text = " ".join(random.choices(WORDS, k=150))
    messages.append(Message(
        conversation=conversation, author=user, position=position, parent=messages[-1] if messages else None,
        role="user", parts=[{{"type": "text", "text": text}}], text_key=search_key(text),
    ))
Message.objects.bulk_create(messages, batch_size=500)
Member.objects.create(conversation=conversation, user=user, role="owner", current=messages[-1])
print(conversation.pk)
"""


class Leaver:
    def __init__(self, installation: Installation, token: str) -> None:
        self._installation, self._headers = installation, {"Authorization": f"Bearer {token}"}
        script = PREPARE.format(token=token, password=PASSWORD, length=LONG_CONVERSATION)
        self._conversation = shell(installation, script)

    async def delete_conversation(self, browser: aiohttp.ClientSession) -> None:
        path = f"/api/conversations/{self._conversation}/"
        (await browser.delete(path, headers=self._headers)).raise_for_status()
        await until(lambda: not self._sql("SELECT 1 FROM conversations_removal"))

    async def delete_account(self, browser: aiohttp.ClientSession) -> None:
        """Until the erasure is finished, or waits for a quiet moment."""
        for _ in ("sign in", "confirm the password"):
            async with browser.get(page := "/settings/delete/") as landing:
                if landing.history:
                    await _submit(browser, landing.url.path_qs, login="leaver", password=PASSWORD)
        await _submit(browser, page, confirmation="leaver")
        scrubs = "privacy_scrub JOIN privacy_erasure ON scrub_id = id"
        done = "obstacle = 'in_use' OR privacy_erasure.finished_at IS NOT NULL"
        await until(lambda: self._sql(f"SELECT 1 FROM {scrubs} WHERE {done}"))

    async def erase_by_command(self) -> None:
        process = self._installation.site.start("erase_user", "member1", "--yes")
        if await asyncio.to_thread(process.popen.wait):
            raise RuntimeError(process.output)

    async def interrupt_rewrite(self, other: Other, place: str, waits: Waits) -> None:
        """Someone comes when the rewrite is at that table, or has written half of the data to that file."""
        half = self._installation.database_bytes() / 2
        self._make_quiet()
        if self._installation.postgres:
            at_table = f"SELECT 1 FROM pg_stat_progress_cluster WHERE relid = '{place}'::regclass"
            await until(lambda: self._sql(at_table))
        else:
            await until(lambda: _size(Path(f"{self._installation.sqlite_file}{place}")) > half, 0.005)
        await other.chat(waits)

    async def finish_rewrite(self) -> None:
        self._make_quiet()
        await until(lambda: not self._sql("SELECT 1 FROM privacy_erasure WHERE finished_at IS NULL"))

    def _make_quiet(self) -> None:
        """Spares the wait for a minute without replies, and for the next try."""
        earlier = datetime.now(UTC) - timedelta(hours=2)
        self._sql(f"UPDATE privacy_scrub SET retry_at = NULL, requested_at = '{earlier:%Y-%m-%d %H:%M:%S}'")

    def _sql(self, statement: str) -> list[tuple]:
        if postgres := self._installation.postgres:
            with psycopg.connect(postgres.url) as database:
                cursor = database.execute(statement)
                return cursor.fetchall() if cursor.description else []
        with contextlib.closing(sqlite3.connect(self._installation.sqlite_file, timeout=60)) as file, file:
            return file.execute(statement).fetchall()


async def until(holds: Callable[[], object], seconds: float = 0.5) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not await asyncio.to_thread(holds):
        if time.monotonic() > deadline:
            raise TimeoutError
        await asyncio.sleep(seconds)


def _size(file: Path) -> int:
    with contextlib.suppress(FileNotFoundError):
        return file.stat().st_size
    return 0


async def _submit(browser: aiohttp.ClientSession, path: str, **fields: str) -> None:
    [csrf] = [cookie.value for cookie in browser.cookie_jar if cookie.key == "csrftoken"]
    async with browser.post(path, data=fields, headers={"X-CSRFToken": csrf}) as response:
        response.raise_for_status()
