"""The stored frames of a finished reply of 5,000 tokens, against its text."""

import json
from typing import Any

from benchmarks.installation import Installation
from benchmarks.load.contenders import Steadychat

TOKENS = 5000


async def measure(server: Steadychat) -> dict[str, int]:
    server.prepare()
    return with_logs(server.installation, f"sizes({TOKENS})")


def with_logs(installation: Installation, call: str) -> Any:
    """Calls a function of `logs.py` in the installation."""
    code = f"import json; from benchmarks.load import logs; print(json.dumps(logs.{call}))"
    return json.loads(installation.shell(code))
