import tomllib

from tests.harness.site import ROOT

# Every package that we ship, as the wheel has them.
PACKAGES = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
    "packages"
]
