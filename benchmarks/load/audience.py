"""One reply with 1,000 viewers: what a delivery costs, and whether viewers add to the database's work."""

import asyncio
import sys
from dataclasses import asdict

from benchmarks.load import counting
from benchmarks.load.contenders import Relay, Steadychat
from benchmarks.load.traffic import Round

VIEWERS = 1000
TOKENS = 200
AT_ONCE = 10


async def measure(contender: Relay | Steadychat) -> dict:
    return await (_relay(contender) if isinstance(contender, Relay) else _ours(contender))


async def _relay(relay: Relay) -> dict:
    async with relay:
        await relay.warm_up()
        traffic = await relay.round(1)
        await _gather_viewers(relay, traffic)
        for late in traffic.readers[1:]:
            late.delays.append(0)  # the relay has not kept the first token
        return await _deliver(relay, traffic)


async def _ours(server: Steadychat) -> dict:
    server.launcher = (sys.executable, "-m", counting.__name__)
    tally = server.site.folder / counting.FILE
    async with server:
        await server.warm_up()
        traffic = await server.round(1)
        await server.share(*traffic.replies)
        before = tally.stat().st_size
        await traffic.run(server.meter, TOKENS, end=False)
        alone = tally.stat().st_size - before
        await _gather_viewers(server, traffic)
        await traffic.catch_up()
        before = tally.stat().st_size
        figures = await _deliver(server, traffic)
        return figures | {"statements_alone": alone, "statements": tally.stat().st_size - before}


async def _gather_viewers(contender: Relay | Steadychat, traffic: Round) -> None:
    (reply,) = traffic.replies.values()
    while count := min(AT_ONCE, VIEWERS - len(traffic.readers)):
        await asyncio.gather(*(traffic.add_reader(reply, contender.watch) for _ in range(count)))


async def _deliver(contender: Relay | Steadychat, traffic: Round) -> dict:
    """Without the closing of the sockets, which is no part of a delivery."""
    figures = await traffic.run(contender.meter, TOKENS, end=False)
    await traffic.close(patience=0)
    return asdict(figures)
