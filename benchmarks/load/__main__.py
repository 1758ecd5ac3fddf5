"""Measures Steadychat and its peers in turn, and prints each target's verdict. Exits non-zero on a miss."""

import argparse
import resource
import sys
import time
from functools import partial
from pathlib import Path

import uvloop

from benchmarks.installation import Installation, install
from benchmarks.load import audience, capacity, footprint, joining, plot, replies, soak, storage, tables
from benchmarks.load.contenders import CONTENDERS, OURS
from benchmarks.load.results import DATABASES, Results
from benchmarks.provider import Provider
from tests.harness.site import ROOT

# Each part's function, and the contenders that it is for.
PARTS = {
    "replies": (replies.measure, tuple(CONTENDERS)),
    "capacity": (capacity.measure, ("relay", *OURS, "textbook")),
    "audience": (audience.measure, ("relay", *OURS)),
    "joining": (joining.measure, OURS),
    "storage": (storage.measure, ("daphne",)),
    "footprint": (footprint.measure, OURS),
}


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="*", choices=PARTS, default=list(PARTS), help="with none, it only prints and draws")
    add("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    add("--databases", nargs="+", choices=DATABASES, default=list(DATABASES))
    add("--soak", nargs="?", type=float, const=soak.MINUTES, metavar="MINUTES", help="in place of the parts")
    add("--results", type=Path, default=ROOT / "benchmarks/load/results.json", help="is added to")
    add("--plot", type=Path, default=ROOT / "benchmarks/load/load.svg")
    return parser.parse_args()


def plan(options: argparse.Namespace, database: str) -> list[tuple]:
    """A contender that uses no database runs beside the first one only."""
    parts = {name: PARTS[name] for name in options.parts}
    if options.soak:
        parts = {"soak": (partial(soak.measure, minutes=options.soak), OURS)}
    return [
        (part, measure, key)
        for part, (measure, keys) in parts.items()
        for key in keys
        if key in options.contenders and (CONTENDERS[key].uses_services or database == options.databases[0])
    ]


async def run(steps: list[tuple], installation: Installation, database: str, results: Results) -> None:
    async with Provider(installation.provider_port, None) as provider:
        for part, measure, key in steps:
            began = time.monotonic()
            results.put(part, database, key, await measure(CONTENDERS[key](installation, provider)))
            print(f"{part}, {key}, {database}: {time.monotonic() - began:.0f} s", file=sys.stderr)


def main() -> bool:
    options = parse()
    results = Results(options.results)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    for database in options.databases:
        if steps := plan(options, database):
            with install(distributed=database == "postgres") as installation:
                uvloop.run(run(steps, installation, database, results))
    tables.print_figures(results)
    plot.draw(results, options.plot)
    return tables.print_verdicts(results)


if __name__ == "__main__":
    sys.exit(not main())
