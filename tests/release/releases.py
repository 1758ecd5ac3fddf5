"""The folders that `scripts/release-record` has made, one for each release. None of them ever changes."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.harness.site import ROOT

FOLDER = Path(__file__).parent
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
RELEASES = sorted(FOLDER.glob("[0-9]*.*"))

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))
