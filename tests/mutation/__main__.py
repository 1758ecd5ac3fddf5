"""Runs each target's mutants, and reports those that survive. `scripts/mutate` starts this in a copy."""

import argparse
import os
import subprocess
import sys

from tests.mutation.targets import read_targets


def run(target, options):
    command = [sys.executable, "-m", "pytest", "-qq", "-p", "tests.mutation.plugin", *target.tests]
    command += [f"--mutate={target.name}", f"--matching={options.matching}"]
    first = command + ["--survivors"] * options.survivors
    subprocess.run(first, env=os.environ | {"TEST_DATABASE": "sqlite"}, check=True)
    if target.postgres and survivors(target):
        second = [*command, "--survivors", "-m", "postgres"]
        subprocess.run(second, env=os.environ | {"TEST_DATABASE": "postgres"}, check=True)


def survivors(target):
    alive = {name: result for name, result in target.load().items() if not result.get("killer")}
    return {name: result for name, result in alive.items() if name not in target.equivalents}


def report(target, matching):
    """Returns whether all is well."""
    results, left = target.load(), survivors(target)
    stale = [name for name in target.equivalents if results.get(name, {"killer": True}).get("killer")]
    for name, result in left.items():
        if matching in name:
            print(f"{result['line']}  {name}")
    for name in stale:
        print(f"Listed as equivalent, but killed or gone: {name}")
    killed = [result for result in results.values() if result.get("killer")]
    print(
        f"{target.name}: {len(results)} mutants, {len(killed)} killed "
        f"({sum(result['hung'] for result in killed)} by a hang), "
        f"{len(results) - len(killed) - len(left)} equivalent, {len(left)} left",
        flush=True,
    )
    return bool(results) and not left and not stale


def main():
    targets = read_targets()
    parser = argparse.ArgumentParser(prog="scripts/mutate")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(targets)}; all by default")
    parser.add_argument("--survivors", action="store_true", help="skip what was killed in unchanged code")
    parser.add_argument(
        "--matching", default="", metavar="TEXT", help="try only mutants with this in their name"
    )
    options = parser.parse_args()
    if unknown := set(options.targets) - set(targets):
        parser.error(f"no such target: {', '.join(unknown)}")
    passed = True
    for target in (targets[name] for name in options.targets or targets):
        run(target, options)
        passed &= report(target, options.matching)
    return 0 if passed else 1


sys.exit(main())
