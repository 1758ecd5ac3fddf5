import re

from plumbing.patterns import STRING_BODY, run_of
from tests.harness.packages import PACKAGES
from tests.harness.site import ROOT


def test_a_round_that_fails_halfway_consumes_nothing():
    assert re.match(run_of("x", f'"{STRING_BODY}"'), 'x"whole"x"cut off')[0] == 'x"whole"x'


def test_no_other_module_writes_a_possessive_group():
    """It would pass every test on a recent Python, and misread on Debian 12's."""
    sources = (path for app in PACKAGES for path in (ROOT / app).rglob("*.py"))

    assert [path.name for path in sources if re.search(r"\)[*+?]\+", path.read_text())] == ["patterns.py"]
