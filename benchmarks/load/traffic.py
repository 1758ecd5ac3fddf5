"""One round: some replies at 50 tokens a second, and their readers, who share the provider's clock."""

import asyncio
import gc
import re
import statistics
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from benchmarks.load.meter import Meter
from benchmarks.provider import Call, Provider

GAP_MS = 20
TOKEN_NUMBERS = 1000
PATIENCE_SECONDS = 10  # after the last token was sent; what has not come by then counts as lost
CHUNKS = [
    b'data: {"id":"chatcmpl-0","object":"chat.completion.chunk","created":1,"model":"scripted",'
    b'"choices":[{"index":0,"delta":{"content":"%03d "},"finish_reason":null}]}\n\n' % number
    for number in range(TOKEN_NUMBERS)
]
DELTA = re.compile(r'"delta": ?"([0-9 ]+)"')

# Asks for a reply to the prompt, and gives the text of each message from the server until the end.
Ask = Callable[[str], Awaitable[AsyncIterator[str]]]


@dataclass
class Reply:
    prompt: str = field(default_factory=lambda: uuid.uuid4().hex)
    call: Call | None = None
    sent: list[float] = field(default_factory=list)
    over: asyncio.Event = field(default_factory=asyncio.Event)

    def say(self) -> None:
        assert self.call
        self.call.write(CHUNKS[len(self.sent) % TOKEN_NUMBERS])
        self.sent.append(time.monotonic())


class Reader:
    def __init__(self, reply: Reply, messages: AsyncIterator[str]) -> None:
        self.reply = reply
        self.delays: list[float] = []
        self.messages = 0
        self.begun = asyncio.Event()
        self.task = asyncio.create_task(self._read(messages))

    @property
    def missing(self) -> int:
        return len(self.reply.sent) - len(self.delays)

    async def _read(self, messages: AsyncIterator[str]) -> None:
        """A token counts only if it is the next one, so nothing after a gap does."""
        delays, sent = self.delays, self.reply.sent
        async for message in messages:
            now = time.monotonic()
            self.messages += 1
            for token in "".join(DELTA.findall(message)).split():
                if int(token) != len(delays) % TOKEN_NUMBERS:
                    return
                delays.append(now - sent[len(delays)])
                self.begun.set()


@dataclass(frozen=True)
class Figures:
    replies: int
    tokens_per_second: float
    tokens_per_message: float
    cpu_us: float  # for each token delivered
    cores: float  # how busy the server was
    driver_cores: float
    pace: float  # the share of 50 tokens a second that the driver managed to send
    p50_ms: float
    p99_ms: float
    first_token_ms: float
    memory: float
    lost: int


class Round:
    def __init__(self, provider: Provider, replies: int = 0) -> None:
        self.replies: dict[str, Reply] = {}
        self.readers: list[Reader] = []
        self._unopened: list[Reply] = []
        self._first_tokens: list[float] = []
        self.grow_to(replies)
        provider.script = self._answer

    def grow_to(self, replies: int) -> None:
        self._unopened += (new := [Reply() for _ in range(replies - len(self.replies))])
        self.replies |= {reply.prompt: reply for reply in new}

    async def open(self, ask: Ask, at_once: int = 1) -> None:
        """Each as far as its first token."""

        async def open_some() -> None:
            while self._unopened:
                asked = time.monotonic()
                async with asyncio.timeout(30):
                    reader = await self.add_reader(self._unopened.pop(), ask)
                    await reader.begun.wait()
                self._first_tokens.append(time.monotonic() - asked)

        await asyncio.gather(*(open_some() for _ in range(at_once)))

    async def add_reader(self, reply: Reply, ask: Ask) -> Reader:
        self.readers.append(reader := Reader(reply, await ask(reply.prompt)))
        return reader

    async def run(
        self, meter: Meter, tokens: int, *, end: bool = True, patience: float = PATIENCE_SECONDS
    ) -> Figures:
        """Counts until the replies have ended, or without `end`, until the readers have caught up."""
        seen, messages = [len(reader.delays) for reader in self.readers], self._messages()
        gc.disable()  # a collection here would count as the server's delay
        try:
            cpu, own, began = meter.cpu_seconds(), time.process_time(), time.monotonic()
            await self._pace(tokens)
            paced = time.monotonic() - began
            memory = await asyncio.to_thread(meter.memory)
            await (self.close(patience) if end else self.catch_up(patience))
            took, own, cpu = time.monotonic() - began, time.process_time() - own, meter.cpu_seconds() - cpu
        finally:
            gc.enable()
        delays = sorted(
            delay for reader, old in zip(self.readers, seen, strict=True) for delay in reader.delays[old:]
        )
        return Figures(
            replies=len(self.replies),
            tokens_per_second=len(delays) / took,
            tokens_per_message=len(delays) / (self._messages() - messages),
            cpu_us=1e6 * cpu / len(delays),
            cores=cpu / took,
            driver_cores=own / took,
            pace=min(1, tokens * GAP_MS / 1000 / paced),
            p50_ms=1000 * delays[len(delays) // 2],
            p99_ms=1000 * delays[len(delays) * 99 // 100],
            first_token_ms=1000 * statistics.median(self._first_tokens),
            memory=memory,
            lost=sum(reader.missing for reader in self.readers),
        )

    async def close(self, patience: float = PATIENCE_SECONDS) -> None:
        for reply in self.replies.values():
            reply.over.set()
        await asyncio.wait(tasks := [reader.task for reader in self.readers], timeout=patience)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)  # a reader that failed shows as lost tokens

    async def catch_up(self, patience: float = PATIENCE_SECONDS) -> None:
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            if not any(reader.missing for reader in self.readers):
                return
            await asyncio.sleep(GAP_MS / 1000)

    def _messages(self) -> int:
        return sum(reader.messages for reader in self.readers)

    async def _pace(self, tokens: int) -> None:
        """Spreads the replies evenly over each gap, as independent ones would be."""
        replies, start = list(self.replies.values()), time.monotonic()
        slots = [
            [reply for n, reply in enumerate(replies) if n * GAP_MS // len(replies) == slot]
            for slot in range(GAP_MS)
        ]
        for tick in range(tokens * GAP_MS):
            if due := slots[tick % GAP_MS]:
                await asyncio.sleep(start + tick / 1000 - time.monotonic())
                for reply in due:
                    reply.say()

    async def _answer(self, call: Call) -> None:
        reply = self.replies[call.messages[-1]["content"]]
        reply.call = call
        call.respond()
        reply.say()
        await reply.over.wait()
        call.finish()
