"""Python's way to the shared cases, the random streams and the AI SDK."""

import json
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen

HERE = Path(__file__).parent


def load_cases(name):
    return json.loads((HERE / "cases" / f"{name}.json").read_text(encoding="utf-8"))


@contextmanager
def node_oracle():
    """Yields `ask(name, argument)`, which calls a function of oracle.mjs in one Node process."""
    with Popen(["node", HERE / "oracle.mjs"], stdin=PIPE, stdout=PIPE, encoding="utf-8") as node:

        @cache
        def answer(question):
            print(question, file=node.stdin, flush=True)
            return node.stdout.readline()

        yield lambda name, argument: json.loads(answer(json.dumps([name, argument])))
