"""What to mutate and with which tests, from targets/*.toml, and what is known of each mutant."""

import json
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

CACHE = Path(".mutation_cache")


@dataclass
class Target:
    name: str
    files: list[str]  # or globs; their functions are mutated
    tests: list[str]  # pytest's arguments
    functions: list[str] = field(default_factory=list)  # only these, if any are given
    by_hand: list[dict] = field(default_factory=list)  # file, old, new: for what is inside a string, like SQL
    postgres: bool = False  # whether survivors also meet the tests that are marked `postgres`
    equivalent: list[dict] = field(default_factory=list)  # why, mutants

    @property
    def paths(self):
        return [path for pattern in self.files for path in sorted(Path().glob(pattern))]

    @property
    def equivalents(self):
        return {name for group in self.equivalent for name in group["mutants"]}

    def plan(self, mutants, options):
        """What is known of each of them already, and those that have to be tried."""
        known, results, waiting, equivalents = self.load(), {}, [], self.equivalents
        for mutant in mutants:
            before = known.get(mutant.name, {})
            now = {"line": f"{mutant.path}:{mutant.lines.start}", "digest": mutant.digest}
            stays_dead = before.get("killer") and before["digest"] == mutant.digest
            skipped = mutant.name in equivalents or options.matching not in mutant.name
            if stays_dead and (options.survivors or skipped):
                results[mutant.name] = before | now
                continue
            results[mutant.name] = now | {"hint": before.get("killer") or before.get("hint")}
            if not skipped:
                waiting.append(mutant)
        return results, waiting

    def load(self):
        """By each mutant's name: its `line`, the `digest` of its code, and its `killer`, if any."""
        path = CACHE / f"{self.name}.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def save(self, results):
        (CACHE / f"{self.name}.json").write_text(json.dumps(results, indent=1))


def read_targets():
    files = sorted((Path(__file__).parent / "targets").glob("*.toml"))
    return {
        name: Target(name, **fields)
        for file in files
        for name, fields in tomllib.loads(file.read_text()).items()
    }
