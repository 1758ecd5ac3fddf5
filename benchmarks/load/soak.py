"""A light, steady load in which replies, sockets and conversations come and go. Does memory stay flat?"""

import statistics
import time

from benchmarks.load.contenders import Steadychat
from benchmarks.load.footprint import idle_sockets
from benchmarks.load.meter import Meter

MINUTES = 20
REPLIES, TOKENS, SOCKETS = 10, 150, 20


async def measure(server: Steadychat, minutes: float) -> dict:
    """Growth is of the median memory, from the second quarter to the last. The first fills the caches."""
    samples, lost = [], 0
    async with server:
        meter, until = Meter([server.server.popen.pid]), time.monotonic() + 60 * minutes
        while time.monotonic() < until or len(samples) < 4:
            lost += await _cycle(server, meter)
            samples.append(meter.memory())
    quarter = len(samples) // 4
    early, late = statistics.median(samples[quarter : 2 * quarter]), statistics.median(samples[-quarter:])
    return {"minutes": minutes, "early": early, "late": late, "lost": lost, "samples": samples}


async def _cycle(server: Steadychat, meter: Meter) -> int:
    """One reader leaves in mid-reply, and half of the conversations are deleted. Returns the tokens lost."""
    sockets = await idle_sockets(server, SOCKETS)
    traffic = await server.round(REPLIES)
    traffic.readers.pop().task.cancel()
    figures = await traffic.run(meter, TOKENS)
    for socket in sockets:
        await socket.close()
    for user, reply in list(server.asked.values())[::2]:
        url = f"{server.server.url}/api/conversations/{reply['conversation']}/"
        (await server.http.delete(url, headers=user, raise_for_status=True)).release()
    server.asked.clear()
    return figures.lost
