"""Mutation testing is run seldom, so this notices at once when a target's code has moved."""

import re

import pytest

from tests.harness.site import ROOT
from tests.mutation.targets import read_targets


@pytest.mark.parametrize("target", read_targets().values(), ids=lambda target: target.name)
def test_a_target_names_files_and_functions_that_exist(target, monkeypatch):
    monkeypatch.chdir(ROOT)
    patterns = [*target.files, *(each for each in target.tests if each.startswith("tests/"))]
    source = "".join(path.read_text() for path in target.paths)
    functions = re.findall(r"def (\w+)", source)

    assert [pattern for pattern in patterns if not list(ROOT.glob(pattern))] == []
    assert [name for name in target.functions if name.split(".")[-1] not in functions] == []
    assert [each["old"] for each in target.by_hand if each["old"] not in source] == []
