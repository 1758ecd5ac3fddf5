"""Takes over pytest's loop: each mutant meets the tests that run its line, until one fails."""

import gc
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tests.mutation.mutants import functions_of, mutants_of
from tests.mutation.targets import read_targets


def pytest_addoption(parser):
    parser.addoption("--mutate", metavar="TARGET")
    parser.addoption("--survivors", action="store_true")
    parser.addoption("--matching", default="")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """A server's process would not have the mutant."""
    items[:] = [item for item in items if "site" not in item.fixturenames]


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session):
    from tests.mutation.trials import Trials  # which needs Django set up

    assert session.items, "the target has no tests"
    assert not session.testsfailed, "the target's tests cannot be collected"
    target = read_targets()[session.config.option.mutate]
    results, waiting = target.plan(mutants_of(target), session.config.option)
    if waiting:
        with tempfile.TemporaryDirectory() as scratch:
            trials = Trials(session, Path(scratch))
            session.config.pluginmanager.register(trials)
            trials.survey(target.paths)
            _hunt(trials, session.items, waiting, results, target)
    target.save(results)
    return True


def _hunt(trials, tests, mutants, results, target):
    kills = defaultdict(Counter)  # by function, since a test that kills one mutant is likely to kill the next
    for mutant in mutants:
        functions_of(mutant.path)  # found once, for every fork
    gc.freeze()
    for count, mutant in enumerate(mutants, 1):
        result, score = results[mutant.name], kills[mutant.unit]
        reaching = [
            test
            for test in tests
            if any(line in mutant.lines for line in trials.lines[test.nodeid].get(mutant.path, ()))
        ]
        reaching.sort(key=lambda test: trials.seconds[test.nodeid] / (1 + 4 * score[test]))
        reaching.sort(key=lambda test: test.nodeid != result["hint"])
        killer, hung = trials.killer(mutant, reaching) if reaching else (None, False)
        if killer:
            score[killer] += 1
            result.update(killer=killer.nodeid, hung=hung)
        else:
            print(
                f"{count}/{len(mutants)} {'survived' if reaching else 'unreached'} {mutant.name}", flush=True
            )
        if count % 20 == 0:
            target.save(results)
