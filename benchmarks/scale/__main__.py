"""Are sending, listing, opening and searching as quick at 1,000,000 messages as at 10,000?

Takes `SQLite` or `PostgreSQL` to run only that one.
"""

import asyncio
import contextlib
import statistics
import sys
import time
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator

import aiohttp

from benchmarks.installation import Installation, install
from benchmarks.load.contenders import until_end
from benchmarks.load.meter import Meter
from benchmarks.provider import Call, Provider
from benchmarks.scale.shape import DATABASES, WORDS, fill

SMALL, LARGE, HEAVY = 10_000, 1_000_000, 100_000
ROUNDS, HEAVY_ROUNDS = 30, 5
IDLE_SECONDS = 20
MOST_RATIO = 2
MOST_IDLE_CORES = 0.01

RARE, COMMON = WORDS[500], WORDS[0]
READS = {
    "List": "/api/conversations/",
    "Open": "/api/conversations/{conversation}/messages/",
    "Search, rare word": f"/api/search/?q={RARE}",
    "Search, commonest word": f"/api/search/?q={COMMON}",
    "Search by conversation, rare word": f"/api/conversations/?q={RARE}",
    "Search by conversation, commonest word": f"/api/conversations/?q={COMMON}",
}
# With a price and a budget, a send also has to make a reservation.
ADD_PRICED_MODEL = """
from django.conf import settings
from assistant.models import ChatModel, Defaults, Endpoint
url = settings.PROVIDER_ACCESS["openai"]["base_url"]
endpoint, _ = Endpoint.objects.get_or_create(name="priced", protocol="openai", base_url=url)
model, _ = ChatModel.objects.get_or_create(endpoint=endpoint, name="scripted", input_price=1, output_price=5)
Defaults(pk=1, default_model=model, monthly_budget=100).save()
"""


class Visitor:
    """One user of one server, and how long each of their requests took."""

    def __init__(self, http: aiohttp.ClientSession) -> None:
        self.http = http
        self.times: dict[str, list[float]] = defaultdict(list)

    async def visit(self) -> None:
        # Writing puts a conversation first, so the last of the page is another one each time.
        conversation = (await self._timed("List", "GET", READS["List"]))["results"][-1]["id"]
        for name, path in READS.items():
            if not (await self._timed(name, "GET", path.format(conversation=conversation)))["results"]:
                raise RuntimeError(f"“{name}” found nothing.")
        body = {"text": "And then?", "id": str(uuid.uuid4())}
        sent = await self._timed("Send", "POST", f"/api/conversations/{conversation}/messages/", json=body)
        with self._timing("The reply, to its end"):
            await self._read(sent["reply"]["id"])

    def median_ms(self, name: str) -> float:
        """Without the first, which found every cache cold."""
        return 1000 * statistics.median(self.times[name][1:])

    async def _read(self, reply: str) -> None:
        socket = await self.http.ws_connect("/ws/")
        await socket.send_json({"type": "join", "stream": reply, "cursor": 0})
        if "Nothing more." not in "".join([message async for message in until_end(socket)]):
            raise RuntimeError("A reply did not arrive.")

    async def _timed(self, name: str, method: str, path: str, **options: object) -> dict:
        with self._timing(name):
            async with self.http.request(method, path, raise_for_status=True, **options) as response:
                return await response.json()

    @contextlib.contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        began = time.monotonic()
        yield
        self.times[name].append(time.monotonic() - began)


async def answer(call: Call) -> None:
    call.respond()
    call.say("Nothing more.")
    call.finish()


@contextlib.asynccontextmanager
async def serving(
    installation: Installation, tokens: list[str]
) -> AsyncIterator[tuple[Meter, list[Visitor]]]:
    installation.manage("shell", "--no-imports", "-c", ADD_PRICED_MODEL)
    server = installation.site.serve()
    services = [each.process.pid for each in (installation.postgres, installation.redis) if each]
    async with Provider(installation.provider_port, answer), contextlib.AsyncExitStack() as stack:
        stack.callback(server.kill)
        sessions = (
            aiohttp.ClientSession(server.url, headers={"Authorization": f"Bearer {t}"}) for t in tokens
        )
        visitors = [Visitor(await stack.enter_async_context(session)) for session in sessions]
        yield Meter([server.popen.pid, *services]), visitors


async def idle_cores(*meters: Meter) -> list[float]:
    before = [meter.cpu_seconds() for meter in meters]
    await asyncio.sleep(IDLE_SECONDS)
    return [(meter.cpu_seconds() - used) / IDLE_SECONDS for meter, used in zip(meters, before, strict=True)]


async def compare(database: str, *installations: tuple[Installation, list[str]]) -> bool:
    """Takes turns, so that whatever else the machine does hits both alike. Returns whether it missed."""
    async with (
        serving(*installations[0]) as (small_meter, (small, _)),
        serving(*installations[1]) as (large_meter, (large, heavy)),
    ):
        await asyncio.sleep(5)  # for what a worker does when it starts
        idle = await idle_cores(small_meter, large_meter)
        for visitor in [small, large] * ROUNDS + [heavy] * HEAVY_ROUNDS:
            await visitor.visit()
    ratios = {name: large.median_ms(name) / small.median_ms(name) for name in small.times}
    for name, ratio in ratios.items():
        few, many, own = (f"{visitor.median_ms(name):.1f} ms" for visitor in (small, large, heavy))
        print(f"| {database} | {name} | {few} | {many} | {ratio:.2f} | {own} |")
    print(f"| {database} | Idle, of a core | {idle[0]:.2%} | {idle[1]:.2%} | | |", flush=True)
    return max(ratios.values()) > MOST_RATIO or idle[1] >= MOST_IDLE_CORES


def main(*only: str) -> bool:
    missed = False
    print(f"| database | request | {SMALL:,} messages | {LARGE:,} | ratio | a user with {HEAVY:,} of them |")
    print("|---|---|---|---|---|---|")
    for database in only or DATABASES:
        distributed = DATABASES[database]
        with install(distributed=distributed) as small, install(distributed=distributed) as large:
            filled = (small, fill(small, SMALL)), (large, fill(large, LARGE, HEAVY))
            missed |= asyncio.run(compare(database, *filled))
    return missed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
