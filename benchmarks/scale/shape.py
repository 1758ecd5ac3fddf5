"""What a filled installation holds."""

import itertools
import random

from benchmarks.installation import Installation

DATABASES = {"SQLite": False, "PostgreSQL": True}  # whether it is distributed
MESSAGES_PER_USER = 1000
MESSAGES_PER_CONVERSATION = 20

_SYLLABLES = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", "aeiou")]
# The commonest first.
WORDS = random.Random(0).sample(["".join(three) for three in itertools.product(_SYLLABLES, repeat=3)], 20_000)


def fill(installation: Installation, messages: int, heavy: int = 0) -> list[str]:
    """Returns a token for an ordinary user, and one for the user who has `heavy` of the messages."""
    return shell(installation, f"from benchmarks.scale.data import fill; fill({messages}, {heavy})").split()


def shell(installation: Installation, script: str) -> str:
    """Takes as long as it needs, and returns the last line that it printed."""
    process = installation.site.start("shell", "--no-imports", "-c", script)
    if process.popen.wait():
        raise RuntimeError(process.output)
    return process.output.strip().rpartition("\n")[2]
