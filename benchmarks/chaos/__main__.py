"""Runs replies while everything around them fails, then checks them: `python -m benchmarks.chaos`.

The seed fixes the faults, their order and their lengths. What each one hits depends on timing.
"""

import argparse
import asyncio
import contextlib
import random
import re
import shutil
import sys
import time
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from benchmarks.chaos import checks, records
from benchmarks.chaos.checks import Evidence, View
from benchmarks.chaos.faults import Backend, Saboteur, Supervised
from benchmarks.chaos.model import Model
from benchmarks.chaos.traffic import Traffic
from benchmarks.client import Client
from benchmarks.installation import Installation, install
from benchmarks.provider import Provider
from tests.harness.ports import free_port

USERS, WEB_PROCESSES, WORKERS = 10, 2, 3
# These only bound a run that hangs. A healthy one ends when its replies have.
SECONDS_PER_REPLY = 0.5
RECOVERY_SECONDS = 90
HANG_UP_SECONDS = 1
VIOLATIONS_SHOWN = 5


class Run:
    def __init__(self, installation: Installation, replies: int, seed: int) -> None:
        self.installation, site = installation, installation.site
        ports = [free_port() for _ in range(WEB_PROCESSES)]
        webs = [Supervised(site, "serve", "--no-worker", port=port) for port in ports]
        workers = [Supervised(site, "worker") for _ in range(WORKERS)]
        backends = {"PostgreSQL": [Backend(installation.postgres)], "Redis": [Backend(installation.redis)]}
        urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.processes = webs + workers
        self.saboteur = Saboteur({"web": webs, "worker": workers} | backends, seed)
        self.clients = [Client(token, urls) for token in installation.add_users(USERS)]
        self.traffic = Traffic(replies, seed)
        self.model = Model(seed)

    async def play(self) -> Evidence:
        async with contextlib.AsyncExitStack() as stack:
            provider = await stack.enter_async_context(Provider(self.installation.provider_port, self.model))
            for client in self.clients:
                await stack.enter_async_context(client)
            async with asyncio.timeout(RECOVERY_SECONDS):
                await asyncio.gather(*(process.start() for process in self.processes))
            await self._storm()
            await asyncio.sleep(HANG_UP_SECONDS)
            return self._evidence(len(provider.open_calls))

    async def _storm(self) -> None:
        """The faults stop with the last send or at the time limit. The checks report what is left undone."""
        calm = self.traffic.all_asked
        seconds = RECOVERY_SECONDS + SECONDS_PER_REPLY * len(self.traffic.sends)
        asyncio.get_running_loop().call_later(seconds, calm.set)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None) as limit, asyncio.TaskGroup() as group:
                group.create_task(self.traffic.run(self.clients))
                group.create_task(self.saboteur.run(until=calm))
                await calm.wait()
                limit.reschedule(asyncio.get_running_loop().time() + RECOVERY_SECONDS)

    def _evidence(self, open_calls: int) -> Evidence:
        for process in self.processes:
            process.check_alive()
        mishaps = self.traffic.wrong_answers + [each for one in self.processes for each in one.mishaps]
        views = [View(each.reply, each.frames, each.ended, each.status) for each in self.traffic.viewers]
        questions, replies = records.read(self.installation.postgres.url)
        return Evidence(self.traffic.sends, views, questions, replies, open_calls, mishaps)


def print_figures(run: Run, evidence: Evidence) -> None:
    output = "".join(process.output for process in run.installation.site.processes)
    outcomes = (" ".join(filter(None, (reply.status, reply.failure))) for reply in evidence.replies)
    totals = {
        "frames": sum(len(reply.log) for reply in evidence.replies),
        "takeovers": output.count("stream_taken_over") + output.count("stream_resumed"),
        "replies continued": sum("continued" in reply.metadata for reply in evidence.replies),
        "requests repeated": sum(client.retries for client in run.clients),
        "viewers": len(evidence.views),
        "rejoins": sum(max(viewer.joins - 1, 0) for viewer in run.traffic.viewers),
    }
    print_table("Faults", run.saboteur.faults + run.model.faults)
    print_table("Replies", Counter(outcomes))
    print_table("Totals", totals)
    print_table(
        "Errors that processes logged", Counter(re.findall(r"\[error *\] ([\w ]*\w)(?:  |:|$)", output))
    )


def print_table(title: str, counts: Mapping[str, int]) -> None:
    print(title)
    for name, count in sorted(counts.items()):
        print(f"  {name:<40}{count:>8,}")


def print_violations(violations: dict[str, list[str]]) -> None:
    print_table("Violations", {name.replace("_", " "): len(found) for name, found in violations.items()})
    for name, found in violations.items():
        for violation in found[:VIOLATIONS_SHOWN]:
            print(f"{name}: {violation}")


def keep_logs(installation: Installation, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for process in installation.site.processes:
        shutil.copy(process.log, folder)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the processes' logs")
    arguments = parser.parse_args()
    if arguments.replies < 1:
        parser.error("--replies must be 1 or more")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    print(f"{arguments.replies:,} replies, seed {arguments.seed}", flush=True)
    started = time.monotonic()
    with install(distributed=True) as installation:
        run = Run(installation, arguments.replies, arguments.seed)
        try:
            evidence = asyncio.run(run.play())
        finally:
            if arguments.logs:
                keep_logs(installation, arguments.logs)
        print_figures(run, evidence)
    print_violations(violations := checks.violations(evidence))
    print(f"It took {time.monotonic() - started:.0f} s.")
    return int(any(violations.values()))


if __name__ == "__main__":
    sys.exit(main())
