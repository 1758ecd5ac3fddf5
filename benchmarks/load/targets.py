"""Each target, as a function from one server's figures, and its peers', to a verdict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.load import soak
from benchmarks.load.results import Results

Verdict = tuple[bool, str]


class Unmeasured(Exception):
    pass


@dataclass(frozen=True)
class Subject:
    """One of our servers on one database."""

    results: Results
    database: str
    server: str

    def of(self, part: str, peer: str | None = None) -> Any:
        if (figures := self.results.get(part, self.database, peer or self.server)) is None:
            raise Unmeasured
        return figures

    def at(self, replies: int, peer: str | None = None) -> dict[str, float]:
        return self.of("replies", peer)[str(replies)]


def nothing_lost(it: Subject) -> Verdict:
    lost = it.at(25)["lost"] + it.at(100)["lost"]
    return not lost, f"{lost:,}"


def cpu(peer: str, most: dict[int, float], it: Subject) -> Verdict:
    ratios = {size: it.at(size)["cpu_us"] / it.at(size, peer)["cpu_us"] for size in most}
    return all(ratios[size] <= most[size] for size in most), ", ".join(f"{r:.2f}" for r in ratios.values())


def latency(peer: str, most: dict[int, float], it: Subject) -> Verdict:
    added = {size: it.at(size)["p99_ms"] - it.at(size, peer)["p99_ms"] for size in most}
    return all(added[size] <= most[size] for size in most), ", ".join(f"{a:+,.0f} ms" for a in added.values())


def capacity(peer: str, times: int, it: Subject) -> Verdict:
    """Where the driver gave way, the peer's figure is only a lower bound, so to reach it proves nothing."""
    ours, theirs = it.of("capacity"), it.of("capacity", peer)
    met = ours["replies"] >= times * max(theirs["replies"], 1) and theirs["gave_way"] == "server"
    return met, f"{carried(ours)} against {carried(theirs)}"


def carried(found: dict[str, Any]) -> str:
    return f"{found['replies']:,}" + ("" if found["gave_way"] == "server" else " or more")


def reads(it: Subject) -> Verdict:
    many, one = it.of("audience")["statements"], it.of("audience")["statements_alone"]
    return 0 < many <= 2 * one, f"{many:,} against {one:,}"


def delivery(it: Subject) -> Verdict:
    ours = it.of("audience")
    ratio = ours["cpu_us"] / it.of("audience", "relay")["cpu_us"]
    detail = f"{ours['cpu_us']:.1f} µs, {ours['tokens_per_message']:.1f} tokens a message"
    return ratio <= 1.5 and not ours["lost"], f"{ratio:.2f} ({detail})"


def joining(form: str, it: Subject) -> Verdict:
    ours, memory = it.of("joining")[f"{form}_ms"], it.of("joining")["memory_ms"]
    return ours <= 2 * memory, f"{ours / memory:.1f} ({ours:.1f} ms)"


def storage(it: Subject) -> Verdict:
    sizes = Subject(it.results, it.database, "daphne").of("storage")  # no server has a part in it
    ratio = sizes["compacted"] / sizes["text"]
    return ratio <= 2, f"{ratio:.2f} ({sizes['raw'] / sizes['text']:.1f} until compacted)"


def memory(name: str, most_kb: int, it: Subject) -> Verdict:
    kb = it.of("footprint")[name] / 1000
    return kb < most_kb, f"{kb:.0f} KB"


def flat(it: Subject) -> Verdict:
    run = it.of("soak")
    growth = run["late"] / run["early"] - 1
    met = growth <= 0.02 and run["minutes"] >= soak.MINUTES and not run["lost"]
    return met, f"{growth:+.1%} in {run['minutes']:g} minutes"


def idle(it: Subject) -> Verdict:
    cores = it.of("footprint")["idle_cores"]
    return cores < 0.01, f"{cores:.1%}"


TARGETS: dict[str, Callable[[Subject], Verdict]] = {
    "Tokens lost: none": nothing_lost,
    "CPU at 25 replies: at most 1.25 of the relay's": partial(cpu, "relay", {25: 1.25}),
    "CPU at 100: at most the relay's": partial(cpu, "relay", {100: 1}),
    "CPU at 25 and 100: below resumable-stream's": partial(cpu, "resumable", {25: 1, 100: 1}),
    "CPU at 25 and 100: below Durable Streams'": partial(cpu, "durable", {25: 1, 100: 1}),
    "CPU at 25 and 100: at most 0.1 of the textbook's": partial(cpu, "textbook", {25: 0.1, 100: 0.1}),
    "p99 at 25: at most the relay's + 40 ms": partial(latency, "relay", {25: 40}),
    "p99 at 100: at most the relay's + 60 ms": partial(latency, "relay", {100: 60}),
    "p99 at 25 and 100: below Durable Streams'": partial(latency, "durable", {25: 0, 100: 0}),
    "Live replies: at least the relay's": partial(capacity, "relay", 1),
    "Live replies: 10 times the textbook's": partial(capacity, "textbook", 10),
    "1,000 viewers: SQL statements at most twice one viewer's": reads,
    "1,000 viewers: CPU at most 1.5 of the relay's": delivery,
    "Joining a compacted log: at most twice from memory": partial(joining, "compacted"),
    "Joining a log of a row a frame: the same": partial(joining, "raw"),
    "Stored frames: at most twice the text": storage,
    "An idle socket: under 100 KB": partial(memory, "per_socket", 100),
    "A live reply: under 300 KB": partial(memory, "per_reply", 300),
    "Memory in the soak: at most +2%": flat,
    "Idle: under 1% of a core": idle,
}


def judge(target: str, subject: Subject) -> Verdict | None:
    try:
        return TARGETS[target](subject)
    except Unmeasured:
        return None
