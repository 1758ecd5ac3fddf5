import json
import os
import signal
import subprocess

from plumbing import child
from plumbing.confine import Ending, Limits
from tests.harness.waiting import PATIENCE


def test_a_reader_gets_its_limits_and_no_secret(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    limits = Limits(Ending.ALARM, niceness=3, seconds=int(PATIENCE), core_dump=False)

    output = child.read_output("tests.plumbing.reporter.report", limits=limits, stdin=subprocess.DEVNULL)

    found = json.loads(output)
    assert "OPENAI_API_KEY" not in found["variables"]
    assert (found["niceness"], found["core_bytes"]) == (min(os.nice(0) + 3, 19), 0)


def test_a_child_ends_when_its_input_closes():
    process = child.start("signal.pause", limits=Limits(Ending.INPUT), environment={})

    process.stdin.close()

    assert process.wait(PATIENCE) == 1


def test_a_child_that_nobody_waits_for_ends_after_its_time():
    with child.start("signal.pause", limits=Limits(Ending.ALARM, seconds=1), environment={}) as process:
        assert process.wait(PATIENCE) == -signal.SIGALRM
