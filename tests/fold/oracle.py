"""Python's way to the shared cases, the random streams and the AI SDK."""

import json
import os
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen

HERE = Path(__file__).parent

_answers = {}


def load_cases(name):
    return json.loads((HERE / "cases" / f"{name}.json").read_text(encoding="utf-8"))


@contextmanager
def node_oracle():
    """Yields `ask(name, argument)`, which calls a function of oracle.mjs in one Node process.

    Answers are kept, and Node starts only for a new question, since each mutant asks the same ones.
    """
    with ExitStack() as stack:

        @cache
        def node(_pid):
            command = ["node", HERE / "oracle.mjs"]
            return stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8"))

        def ask(name, argument):
            if (question := json.dumps([name, argument])) not in _answers:
                print(question, file=node(os.getpid()).stdin, flush=True)
                _answers[question] = node(os.getpid()).stdout.readline()
            return json.loads(_answers[question])

        yield ask
