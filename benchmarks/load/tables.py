"""Prints the results as Markdown."""

from collections.abc import Iterable, Iterator
from typing import Any

from benchmarks.load import replies, targets
from benchmarks.load.contenders import CONTENDERS, OURS
from benchmarks.load.results import DATABASES, Results

COLUMNS = {
    "tokens/s": "{tokens_per_second:,.0f}",
    "CPU a token": "{cpu_us:,.0f} µs",
    "p50": "{p50_ms:,.1f} ms",
    "p99": "{p99_ms:,.1f} ms",
    "first token": "{first_token_ms:,.0f} ms",
    "memory": "{megabytes:,.0f} MB",
    "lost": "{lost:,}",
    "stored a token": "{stored_per_token:,.0f} B",
    "server busy": "{cores:.0%}",
    "driver busy": "{driver_cores:.0%}",
}


def measured(results: Results, part: str) -> Iterator[tuple[str, str, Any]]:
    """Each contender's key, its name with its database, and its figures."""
    for key, contender in CONTENDERS.items():
        names = DATABASES if contender.uses_services else {"any": ""}
        for database, name in names.items():
            if figures := results.get(part, database, key):
                yield key, f"{contender.name} on {name}" if name else contender.name, figures


def print_figures(results: Results) -> None:
    for size in map(str, replies.SIZES):
        rows = ([name, *_cells(rounds[size])] for _, name, rounds in measured(results, "replies"))
        _print([f"{size} live replies", *COLUMNS], rows)
    rows = (_capacity(name, found) for _, name, found in measured(results, "capacity"))
    _print(["capacity", "live replies", "what gave way", "at", "p99", "server busy", "driver busy"], rows)


def print_verdicts(results: Results) -> bool:
    """Returns whether all that has been measured is met."""
    subjects = [targets.Subject(results, database, server) for database in DATABASES for server in OURS]
    verdicts = {target: [targets.judge(target, each) for each in subjects] for target in targets.TARGETS}
    head = ["target", *(f"{DATABASES[each.database]}, {each.server}" for each in subjects)]
    _print(head, ([target, *map(_verdict, row)] for target, row in verdicts.items()))
    return all(verdict[0] for row in verdicts.values() for verdict in row if verdict)


def _cells(figures: dict[str, float], columns: Iterable[str] = COLUMNS) -> list[str]:
    return [COLUMNS[column].format(**figures, megabytes=figures["memory"] / 1e6) for column in columns]


def _capacity(name: str, found: dict[str, Any]) -> list[str]:
    last = found["steps"][-1]
    cells = _cells(last, ["p99", "server busy", "driver busy"])
    return [name, targets.carried(found), found["gave_way"], f"{last['replies']:,}", *cells]


def _verdict(verdict: targets.Verdict | None) -> str:
    if verdict is None:
        return "not run"
    met, figure = verdict
    return f"{figure}: {'met' if met else '**missed**'}"


def _print(head: list[str], rows: Iterable[list[str]]) -> None:
    if body := list(rows):
        print("", *(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body]), sep="\n")
