"""What the users do during a chaos run: ask, watch, change device, and sometimes press Stop."""

import asyncio
import contextlib
import itertools
import random
import uuid
from collections.abc import Awaitable, Sequence

from benchmarks.chaos import model
from benchmarks.chaos.checks import Send
from benchmarks.client import Client, WrongAnswer
from benchmarks.viewers import EventViewer, SocketViewer, Viewer

CHATS_PER_USER = 4
SENDS_AT_ONCE = (1, 1, 1, 1, 2, 3)  # more than one queue up in their conversation
STOP_CHANCE = 0.12
HOP_CHANCE = 0.3


class Traffic:
    def __init__(self, replies: int, seed: int) -> None:
        self.sends = [Send(str(uuid.uuid4()), model.answer(number)) for number in range(replies)]
        self.viewers: list[Viewer] = []
        self.wrong_answers: list[str] = []
        self.all_asked = asyncio.Event()
        self._unasked = enumerate(self.sends)
        self._dice = random.Random(f"{seed} traffic")

    async def run(self, clients: Sequence[Client]) -> None:
        """Returns when every viewer has seen its reply end."""
        async with asyncio.TaskGroup() as group:
            for client in [*clients] * CHATS_PER_USER:
                group.create_task(self._chat(client))

    async def _chat(self, client: Client) -> None:
        while not self.all_asked.is_set():
            await self._noting_wrong_answers(self._converse(client))

    async def _converse(self, client: Client) -> None:
        conversation = await client.conversation()
        for _ in range(self._dice.randint(1, 5)):
            async with asyncio.TaskGroup() as group:
                for number, send in itertools.islice(self._unasked, self._dice.choice(SENDS_AT_ONCE)):
                    group.create_task(self._noting_wrong_answers(self._ask(client, conversation, number)))
                    if send is self.sends[-1]:
                        self.all_asked.set()

    async def _ask(self, client: Client, conversation: str, number: int) -> None:
        send = self.sends[number]
        send.reply = await client.send(conversation, model.question(number), send.id)
        doings = [self._watch(kind(client, send.reply)) for kind in (SocketViewer, EventViewer)]
        if self._dice.random() < STOP_CHANCE:
            doings.append(self._stop(client, send))
        await asyncio.gather(*map(self._noting_wrong_answers, doings))

    async def _watch(self, viewer: Viewer) -> None:
        self.viewers.append(viewer)
        while self._dice.random() < HOP_CHANCE:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(viewer.follow(), self._dice.uniform(0, 2))
        await viewer.follow()

    async def _stop(self, client: Client, send: Send) -> None:
        await asyncio.sleep(self._dice.uniform(0, 3))
        send.stopped = True
        await client.stop(send.reply)

    async def _noting_wrong_answers(self, doing: Awaitable[None]) -> None:
        try:
            await doing
        except WrongAnswer as error:
            self.wrong_answers.append(str(error))
