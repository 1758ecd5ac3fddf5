"""Runs a TypeScript target through typescript.mjs. Stryker is fetched on first use."""

import json
import subprocess
from pathlib import Path

from tests.mutation.mutants import Mutant, describe, numbered
from tests.mutation.targets import CACHE

STRYKER = "@stryker-mutator/instrumenter@9.6.1"
FOLDER = CACHE / STRYKER.split("/")[1]


def run_typescript(target, options):
    if not (FOLDER / "package-lock.json").exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", FOLDER.resolve(), STRYKER]
        subprocess.run(install, check=True)
    command = ["node", Path(__file__).with_suffix(".mjs"), FOLDER, *target.tests, *target.paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:
        mutants = map(_as_mutant, json.loads(node.stdout.readline()))
        results, waiting = target.plan(numbered(mutants), options)
        for mutant in waiting:
            print(mutant.unit, file=node.stdin, flush=True)
            results[mutant.name] |= json.loads(node.stdout.readline())
            target.save(results)
    target.save(results)


def _as_mutant(found):
    path = Path(found["fileName"]).relative_to(Path.cwd())
    lines = path.read_text().splitlines(keepends=True)
    start, end = found["location"]["start"], found["location"]["end"]
    before = "".join(lines[: start["line"]]) + lines[start["line"]][: start["column"]]
    after = lines[end["line"]][end["column"] :] + "".join(lines[end["line"] + 1 :])
    code = before + found["replacement"] + after
    name = f"{path.stem}: {describe(''.join(lines), code)}"
    return Mutant(name, path, unit=found["id"], code=code, lines=range(start["line"] + 1, end["line"] + 2))
