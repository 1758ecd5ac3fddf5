"""One round: some replies at 50 tokens a second, each with one reader. Provider and readers share a clock."""

import asyncio
import contextlib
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
    delays: list[float] = field(default_factory=list)
    begun: asyncio.Event = field(default_factory=asyncio.Event)
    over: asyncio.Event = field(default_factory=asyncio.Event)

    def say(self) -> None:
        assert self.call
        self.call.write(CHUNKS[len(self.sent) % TOKEN_NUMBERS])
        self.sent.append(time.monotonic())

    async def read(self, messages: AsyncIterator[str]) -> None:
        """A token counts only if it is the next one, so nothing after a gap does."""
        async for message in messages:
            now = time.monotonic()
            for token in "".join(DELTA.findall(message)).split():
                if int(token) != len(self.delays) % TOKEN_NUMBERS:
                    return
                self.delays.append(now - self.sent[len(self.delays)])
                self.begun.set()


@dataclass(frozen=True)
class Figures:
    replies: int
    tokens_per_second: float
    cpu_us: float  # for each token delivered
    cores: float  # how busy the server was
    driver_cores: float
    p50_ms: float
    p99_ms: float
    first_token_ms: float
    memory: float
    lost: int


class Round:
    def __init__(self, provider: Provider, replies: int) -> None:
        self.replies = {reply.prompt: reply for reply in (Reply() for _ in range(replies))}
        self._first_tokens: list[float] = []
        self._readers: list[asyncio.Task[None]] = []
        provider.script = self._answer

    async def open(self, ask: Ask) -> None:
        """One at a time, each as far as its first token."""
        for reply in self.replies.values():
            asked = time.monotonic()
            async with asyncio.timeout(30):
                self._readers.append(asyncio.create_task(reply.read(await ask(reply.prompt))))
                await reply.begun.wait()
            self._first_tokens.append(time.monotonic() - asked)

    async def run(self, meter: Meter, tokens: int) -> Figures:
        """Counts from the second token to the last reply's end."""
        gc.disable()  # a collection here would count as the server's delay
        try:
            began, cpu, own = time.monotonic(), meter.cpu_seconds(), time.process_time()
            await self._pace(tokens)
            memory = await asyncio.to_thread(meter.memory)
            await self.close()
            took, cpu, own = time.monotonic() - began, meter.cpu_seconds() - cpu, time.process_time() - own
        finally:
            gc.enable()
        delays = sorted(1000 * delay for reply in self.replies.values() for delay in reply.delays[1:])
        return Figures(
            replies=len(self.replies),
            tokens_per_second=len(delays) / took,
            cpu_us=1e6 * cpu / len(delays),
            cores=cpu / took,
            driver_cores=own / took,
            p50_ms=delays[len(delays) // 2],
            p99_ms=delays[len(delays) * 99 // 100],
            first_token_ms=1000 * statistics.median(self._first_tokens),
            memory=memory,
            lost=tokens * len(self.replies) - len(delays),
        )

    async def close(self) -> None:
        for reply in self.replies.values():
            reply.over.set()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._readers), PATIENCE_SECONDS)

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
