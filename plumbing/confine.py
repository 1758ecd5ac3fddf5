"""The script with which every child process begins. It applies the limits, and then does what it was given.

It imports only the standard library, since it also runs ahead of other people's programs.
"""

import contextlib
import enum
import importlib
import json
import os
import resource
import select
import signal
import sys
import threading
import time
from typing import BinaryIO, NamedTuple

GRACE_SECONDS = 2
CHUNK_BYTES = 2**16
PR_SET_PDEATHSIG = 1
END_BYTES = 200
LEFT_OUT = "\0[left out]\0"  # between the ends of a line. No JSON can hold it.


class Ending(enum.StrEnum):
    """How a child ends once its parent is gone. A parent that is killed can tell nobody."""

    ALARM = "alarm"  # after twice its `seconds`, for a child whose input is a file
    INPUT = "input"  # when its input closes, for a child that does not read that
    THREAD = "thread"  # with the thread that started it. Outside Linux it has to watch its own input.
    GROUP = "group"  # with its whole process group, soon after its input closes, even if it hangs


class Limits(NamedTuple):
    ending: Ending
    niceness: int = 0
    seconds: int | None = None
    memory_bytes: int | None = None
    line_bytes: int | None = None  # of a longer line of its output, only the ends are passed on
    core_dump: bool = True


def confine(limits: Limits) -> None:
    os.nice(limits.niceness)
    if not limits.core_dump:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if limits.memory_bytes:
        with contextlib.suppress(ValueError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (limits.memory_bytes, limits.memory_bytes))
    if limits.line_bytes:
        _bound_output(limits.line_bytes)
    match limits.ending:
        case Ending.ALARM:
            signal.alarm(2 * (limits.seconds or 0))
        case Ending.INPUT:
            threading.Thread(target=_end_with_input, daemon=True).start()
        case Ending.THREAD:
            _end_with_thread()
        case Ending.GROUP:
            leads_group = os.getpgrp() == os.getpid()
            if leads_group and not os.fork():
                _end_group_with_input()


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(1)


def _end_with_thread() -> None:
    # Ctrl-C and service managers signal the whole group. Dying first would fail the replies
    # that the server is about to hand over.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if sys.platform == "linux":
        import ctypes

        # Noticing a closed pipe takes the GIL, which loading a model holds for seconds.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _end_group_with_input() -> None:
    os.close(1)  # or the output would stay open after the program's end
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    poll = select.poll()
    poll.register(0, select.POLLHUP)
    poll.poll()
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def _bound_output(line_bytes: int) -> None:
    """From here on, what this process writes goes through another."""
    source, sink = os.pipe()
    if not os.fork():
        os.close(sink)
        try:
            _relay(source, line_bytes)
        finally:
            os._exit(0)
    os.dup2(sink, 1)
    os.close(source)
    os.close(sink)


def _relay(source: int, line_bytes: int) -> None:
    with open(source, "rb") as lines, open(1, "wb") as output:
        while line := lines.readline(line_bytes + 1):
            if len(line) > line_bytes and not line.endswith(b"\n"):
                line = line[:END_BYTES] + LEFT_OUT.encode() + _end_of_line(lines, line)
            output.write(line)
            output.flush()


def _end_of_line(lines: BinaryIO, end: bytes) -> bytes:
    while not end.endswith(b"\n") and (more := lines.readline(CHUNK_BYTES)):
        end = end[-END_BYTES:] + more
    return end[-END_BYTES:]


def main(limits: str, kind: str, target: str, *arguments: str) -> None:
    confine(Limits(*json.loads(limits)))
    if kind == "program":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
        os.execvp(target, [target, *arguments])
    module, _, function = target.rpartition(".")
    getattr(importlib.import_module(module), function)(*arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
