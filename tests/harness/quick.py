"""scripts/test sets TEST_QUICK, unless it is given --everything."""

import os

QUICK = bool(os.environ.get("TEST_QUICK"))


def seeds(count):
    """For a test of random cases. A quick run takes a quarter."""
    return range(count // 4 if QUICK else count)
