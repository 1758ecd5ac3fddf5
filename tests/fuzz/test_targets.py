"""A short, seeded run of each target. scripts/fuzz makes the long ones."""

import importlib
import random
from pathlib import Path

import pytest

from tests.fuzz.dice import Dice

WITH_DATABASE = {"socket": 10, "import_formats": 200}
WITHOUT = sorted(
    {path.stem for path in Path(__file__).with_name("targets").glob("*.py")} - WITH_DATABASE.keys()
)


def run(name, cases):
    with importlib.import_module(f"tests.fuzz.targets.{name}").target() as check:
        for seed in range(cases):
            check(Dice(random.Random(seed).randbytes(64)))


@pytest.mark.parametrize("name", WITHOUT)
def test_a_parser_keeps_its_properties(name):
    run(name, 100)


@pytest.mark.parametrize(("name", "cases"), WITH_DATABASE.items())
def test_a_parser_keeps_its_properties_with_the_database(transactional_db, name, cases):
    run(name, cases)
