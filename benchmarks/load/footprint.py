"""What the server's own process uses: CPU when idle, and memory for each idle socket and each live reply."""

import asyncio

import aiohttp

from benchmarks.load.contenders import Steadychat
from benchmarks.load.meter import Meter

SETTLING_SECONDS, IDLE_SECONDS = 1, 8
SOCKETS = 500
REPLIES, TOKENS = 100, 500


async def measure(server: Steadychat) -> dict[str, float]:
    async with server:
        meter = Meter([server.server.popen.pid])
        await server.warm_up()
        idle = await _idle_cores(meter)
        at_rest = meter.memory()
        sockets = await idle_sockets(server, SOCKETS)  # left open, or the replies would reuse their memory
        with_sockets = meter.memory()
        traffic = await server.round(REPLIES, at_once=4)
        with_replies = (await traffic.run(meter, TOKENS, end=False)).memory
        await traffic.close(patience=0)
        return {
            "idle_cores": idle,
            "per_socket": (with_sockets - at_rest) / len(sockets),
            "per_reply": (with_replies - with_sockets) / REPLIES,
        }


async def _idle_cores(meter: Meter) -> float:
    await asyncio.sleep(SETTLING_SECONDS)
    before = meter.cpu_seconds()
    await asyncio.sleep(IDLE_SECONDS)
    return (meter.cpu_seconds() - before) / IDLE_SECONDS


async def idle_sockets(server: Steadychat, count: int) -> list[aiohttp.ClientWebSocketResponse]:
    return [await server.socket(server.next_user()) for _ in range(count)]
