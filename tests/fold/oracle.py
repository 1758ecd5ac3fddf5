"""Python's way to the shared cases, the random streams and the AI SDK."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent


def load_cases(name):
    return json.loads((HERE / "cases" / f"{name}.json").read_text(encoding="utf-8"))


@contextmanager
def node_oracle():
    """Yields `ask(name, argument)`, which calls a function of oracle.mjs in one Node process."""
    command = ["node", HERE / "oracle.mjs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def ask(name, argument):
            print(json.dumps([name, argument]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield ask
