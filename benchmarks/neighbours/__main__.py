"""Do 25 live replies keep their p99 while someone else does something big?"""

import argparse
import asyncio
import itertools
import statistics
import sys
import time

import aiohttp

from benchmarks.installation import Installation, install
from benchmarks.load.contenders import UNLIMITED, USERS, Steadychat
from benchmarks.load.traffic import Figures
from benchmarks.neighbours.chores import Chore, Neighbour
from benchmarks.provider import Provider
from benchmarks.scale.shape import DATABASES, fill

REPLIES = 25
TOKENS = 600  # twelve seconds
HEAVY = 100_000
MOST_RATIO = 2


class LivedIn(Steadychat):
    def prepare(self) -> dict[str, str]:
        """Keeps what is in the database."""
        self.program, self.asked = (*self.site.program, "serve"), {}
        users = [{"Authorization": f"Bearer {token}"} for token in self.installation.add_users(USERS)]
        self.next_user = itertools.cycle(users).__next__
        return UNLIMITED


async def beside(chore: Chore, server: Steadychat) -> tuple[Figures, float]:
    """Repeats the chore until the replies end. Also returns how many seconds it took each time."""
    replies = await server.round(REPLIES)
    running, times = asyncio.create_task(replies.run(server.meter, TOKENS)), []
    while not running.done():
        began = time.monotonic()
        await chore()
        times.append(time.monotonic() - began)
        await asyncio.wait([running], timeout=0.25)
    return running.result(), statistics.median(times)


async def nothing() -> None:
    pass


async def measure(database: str, installation: Installation, token: str) -> bool:
    """Returns whether it missed. The rounds without a chore come first and last, and their mean counts."""
    (neighbour := Neighbour(installation, token)).prepare()
    async with (
        Provider(installation.provider_port, lambda _: nothing()) as provider,
        LivedIn(installation, provider) as server,
        aiohttp.ClientSession(server.server.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser,
    ):
        await server.warm_up()
        chores = {"nothing, before": nothing, **neighbour.chores(browser), "nothing, after": nothing}
        rounds = {name: await beside(chore, server) for name, chore in chores.items()}
    usual = statistics.mean(rounds[name][0].p99_ms for name, chore in chores.items() if chore is nothing)
    for name, (figures, seconds) in rounds.items():
        took = "" if chores[name] is nothing else f"{seconds:.1f} s"
        delays = f"{figures.p50_ms:.0f} ms | {figures.p99_ms:.0f} ms | {figures.p99_ms / usual:.2f}"
        print(f"| {database} | {name} | {took} | {delays} | {figures.lost} |", flush=True)
    return any(figures.lost or figures.p99_ms > MOST_RATIO * usual for figures, _ in rounds.values())


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES)
    parser.add_argument("--messages", type=int, default=150_000, help=f"over {HEAVY:,}")
    wanted, missed = parser.parse_args(), False
    print("| database | meanwhile | which takes | p50 | p99 | ratio | lost |\n|---|---|---|---|---|---|---|")
    for database in [wanted.database] if wanted.database else DATABASES:
        with install(distributed=DATABASES[database]) as installation:
            _, token = fill(installation, wanted.messages, HEAVY)
            missed |= asyncio.run(measure(database, installation, token))
    return missed


if __name__ == "__main__":
    sys.exit(main())
