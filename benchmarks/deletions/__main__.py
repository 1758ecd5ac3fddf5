"""What is the longest that others wait beside an erasure and a large deletion, in a database of 500 MB?"""

import argparse
import asyncio
import sys
import time
from collections.abc import Awaitable

import aiohttp

from benchmarks.deletions.chores import LONG_CONVERSATION, Leaver
from benchmarks.deletions.others import Other, Waits, answer, chatting
from benchmarks.installation import Installation, install
from benchmarks.provider import Provider
from benchmarks.scale.shape import DATABASES, fill

OTHERS = 5
ERASED_MESSAGES = 10_000
MOST_SECONDS = 1
SQLITE_STEPS = {"writes its draft": ".draft", "copies it back": "-wal"}
POSTGRESQL_STEPS = {"is at the messages": "conversations_message"}


def report(name: str, waits: Waits, began: float, *, may_pause: bool = False) -> bool:
    """Returns whether it missed."""
    seconds = waits.send, waits.start, waits.token
    worst = " | ".join(f"{1000 * each:,.0f} ms" for each in seconds)
    print(
        f"| {name} | {time.monotonic() - began:.0f} s | {worst} | {waits.failed} of {waits.replies} |",
        flush=True,
    )
    return bool(waits.failed) or (not may_pause and max(seconds) > MOST_SECONDS)


async def beside(others: list[Other], name: str, chore: Awaitable[None], *, may_pause: bool = False) -> bool:
    async with chatting(others) as waits:
        began = time.monotonic()
        await chore
    return report(name, waits, began, may_pause=may_pause)


async def rewrite_when_quiet(leaver: Leaver, other: Other, steps: dict[str, str]) -> bool:
    missed = False
    for step, place in steps.items():
        waits, began = Waits(), time.monotonic()
        await leaver.interrupt_rewrite(other, place, waits)
        missed |= report(f"someone comes while the rewrite {step}", waits, began)
    began = time.monotonic()
    await leaver.finish_rewrite()
    print(f"| the rewrite, with nobody there | {time.monotonic() - began:.0f} s | | | | |", flush=True)
    return missed


async def measure(installation: Installation, leaver: Leaver, tokens: list[str]) -> bool:
    url = installation.site.serve().url
    async with (
        Provider(installation.provider_port, answer),
        aiohttp.ClientSession(url) as http,
        aiohttp.ClientSession(url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser,
    ):
        others = [Other(http, token) for token in tokens]
        await others[0].chat(Waits())  # to warm up
        missed = await beside(others, "nothing", asyncio.sleep(10))
        name = f"deleting a conversation of {LONG_CONVERSATION:,} messages"
        missed |= await beside(others, name, leaver.delete_conversation(browser))
        name = f"deleting an account of {ERASED_MESSAGES:,} messages, and purging the index"
        missed |= await beside(others, name, leaver.delete_account(browser))
        steps = POSTGRESQL_STEPS if installation.postgres else SQLITE_STEPS
        missed |= await rewrite_when_quiet(leaver, others[0], steps)
        return missed | await beside(others, "`erase_user`", leaver.erase_by_command(), may_pause=True)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, default="SQLite")
    parser.add_argument("--messages", type=int, default=335_000, help="at least 20,000")
    wanted = parser.parse_args()
    with install(distributed=DATABASES[wanted.database]) as installation:
        leaver = Leaver(installation, fill(installation, wanted.messages, ERASED_MESSAGES)[1])
        tokens = installation.add_users(OTHERS)
        print(f"{wanted.database}, {installation.database_bytes() / 1e6:.0f} MB\n")
        print(
            "| meanwhile | which takes | worst send | start | token | failed |\n|---|---|---|---|---|---|",
            flush=True,
        )
        return asyncio.run(measure(installation, leaver, tokens))


if __name__ == "__main__":
    sys.exit(main())
