"""Starts each server that is measured, and knows how to ask it for a reply."""

import contextlib
import itertools
import subprocess
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self

import aiohttp

from benchmarks.installation import Installation
from benchmarks.load.meter import Meter, size_of
from benchmarks.load.traffic import Round
from benchmarks.provider import Provider
from tests.harness.daemons import Redis
from tests.harness.ports import free_port
from tests.harness.site import ROOT
from tests.harness.waiting import eventually

PEERS = Path(__file__).parents[1] / "peers"
USERS = 20
# So that no limit on a user or on the queue is what gives way.
UNLIMITED = {"STEADYCHAT_MAX_REPLIES_PER_USER": "1000", "STEADYCHAT_MAX_REPLIES": "10000"}


class Contender:
    name: str
    program: tuple[str, ...]
    uses_services = False  # the installation's PostgreSQL and Redis, where it has them

    def __init__(self, installation: Installation, provider: Provider | None = None) -> None:
        self.installation, self.site, self.provider = installation, installation.site, provider
        self.stack = contextlib.AsyncExitStack()
        self.helpers = [
            each for each in (installation.postgres, installation.redis) if each and self.uses_services
        ]

    def prepare(self) -> dict[str, str]:
        """Returns what to add to its environment."""
        return {}

    async def __aenter__(self) -> Self:
        env = self.prepare()
        self.server = self.site.start(port=free_port(), program=self.program, env=env)
        self.stack.callback(self.server.kill)
        eventually(self.server.is_ready)
        self.meter = Meter([self.server.popen.pid, *(each.process.pid for each in self.helpers)])
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout()
        )
        self.http = await self.stack.enter_async_context(session)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stack.aclose()

    async def ask(self, prompt: str) -> AsyncIterator[str]:
        return until_end(await self.http.ws_connect(f"{self.server.url}/ask/{prompt}"))

    async def round(self, replies: int, at_once: int = 1) -> Round:
        """Open, with each reply at its first token."""
        await (opened := Round(self.provider, replies)).open(self.ask, at_once)
        return opened

    async def warm_up(self) -> None:
        await (await self.round(5)).run(self.meter, 25)

    def stored(self) -> int:
        """Bytes, so far."""
        return 0


async def until_end(socket: aiohttp.ClientWebSocketResponse) -> AsyncIterator[str]:
    async with socket:
        async for message in socket:
            if '"end"' in message.data[:16]:
                return
            yield message.data


async def join(socket: aiohttp.ClientWebSocketResponse, reply: str) -> AsyncIterator[str]:
    await socket.send_json({"type": "join", "stream": reply, "cursor": 0})
    return until_end(socket)


class Relay(Contender):
    name = "Bare relay"
    program = (sys.executable, str(PEERS / "relay.py"))

    async def watch(self, prompt: str) -> AsyncIterator[str]:
        return until_end(await self.http.ws_connect(f"{self.server.url}/watch/{prompt}"))


class OnDatabase(Contender):
    uses_services = True

    def stored(self) -> int:
        return self.installation.database_bytes()


class Textbook(OnDatabase):
    name = "Textbook Channels"
    program = (sys.executable, str(PEERS / "textbook.py"))

    def prepare(self) -> dict[str, str]:
        return (
            {}
            if self.installation.postgres
            else {"DATABASE_URL": f"sqlite:///{self.installation.sqlite_file}"}
        )


class OnNode(Contender):
    def prepare(self) -> dict[str, str]:
        if not (PEERS / "node_modules").exists():
            subprocess.run(["npm", "ci", "--ignore-scripts", "--loglevel=error"], cwd=PEERS, check=True)
        return {}

    async def ask(self, prompt: str) -> AsyncIterator[str]:
        return _events(await self.http.get(f"{self.server.url}/ask/{prompt}"))


async def _events(response: aiohttp.ClientResponse) -> AsyncIterator[str]:
    unfinished = b""
    async with response:
        async for data in response.content.iter_any():
            whole, _, unfinished = (unfinished + data).rpartition(b"\n\n")
            yield whole.decode()


class Resumable(OnNode):
    name = "resumable-stream"
    program = ("node", str(PEERS / "resumable.mjs"))

    def prepare(self) -> dict[str, str]:
        self.helpers = [redis := self.stack.enter_context(Redis())]
        return super().prepare() | {"REDIS_URL": redis.url}


class Durable(OnNode):
    name = "Durable Streams"
    program = ("node", str(PEERS / "durable.mjs"))

    def prepare(self) -> dict[str, str]:
        return super().prepare() | {"DATA_FOLDER": str(self.site.folder / "durable")}

    def stored(self) -> int:
        return size_of(self.site.folder / "durable")


class Steadychat(OnDatabase):
    name = "Steadychat, Daphne"
    flags: tuple[str, ...] = ()
    launcher: tuple[str, ...] = ()  # in place of manage.py

    def prepare(self) -> dict[str, str]:
        """Empties the database, or this process would take over what the last one left."""
        self.program = (*(self.launcher or self.site.program), "serve", *self.flags)
        tokens = self.installation.add_users(USERS, afresh=True)
        self.users = [{"Authorization": f"Bearer {token}"} for token in tokens]
        self.next_user = itertools.cycle(self.users).__next__
        self.asked: dict[str, tuple[dict[str, str], dict]] = {}  # by prompt: the user, and the reply
        return UNLIMITED | {"PYTHONPATH": str(ROOT)}

    async def ask(self, prompt: str) -> AsyncIterator[str]:
        """All that a new client does, so its time to the first token has two requests and a socket in it."""
        user = self.next_user()
        conversation = await self.post("/api/conversations/", user)
        sent = await self.post(f"/api/conversations/{conversation['id']}/messages/", user, text=prompt)
        self.asked[prompt] = user, sent["reply"]
        return await join(await self.socket(user), sent["reply"]["id"])

    async def share(self, prompt: str) -> None:
        """With all the users, since one alone may hold only so many sockets."""
        owner, reply = self.asked[prompt]
        for number, user in enumerate(self.users):
            if user is not owner:
                path = f"/api/conversations/{reply['conversation']}/members/"
                await self.post(path, owner, username=f"user{number}", role="viewer")

    async def watch(self, prompt: str) -> AsyncIterator[str]:
        return await join(await self.socket(self.next_user()), self.asked[prompt][1]["id"])

    async def socket(self, user: dict[str, str]) -> aiohttp.ClientWebSocketResponse:
        return await self.http.ws_connect(f"{self.server.url}/ws/", headers=user)

    async def post(self, path: str, headers: dict[str, str], **body: object) -> dict:
        async with self.http.post(
            self.server.url + path, json=body, headers=headers, raise_for_status=True
        ) as response:
            return await response.json()


class OnUvicorn(Steadychat):
    name = "Steadychat, uvicorn"
    flags = ("--server", "uvicorn")


CONTENDERS: dict[str, type[Contender]] = {
    "relay": Relay,
    "daphne": Steadychat,
    "uvicorn": OnUvicorn,
    "resumable": Resumable,
    "durable": Durable,
    "textbook": Textbook,
}
OURS = ("daphne", "uvicorn")
