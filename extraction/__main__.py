"""Reads the file on standard input. Answers with a line of JSON, and after it the picture if there is one."""

import contextlib
import json
import os
import signal
import sys

from extraction import refusals
from extraction.kinds import read
from plumbing.text import clean_text


def main() -> None:
    seconds, memory, reader = sys.argv[1:]
    _confine(int(seconds), int(memory))
    try:
        content = read(sys.stdin.buffer.read(), reader)
    except refusals.FileRefused as refusal:
        answer, picture = refusal.as_json(), b""
    else:
        answer, picture = (
            {"media_type": content.media_type, "text": clean_text(content.text)},
            content.picture,
        )
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n" + picture)


def _confine(seconds: int, memory: int) -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, threads and all
    if sys.platform != "win32":
        import resource

        os.nice(3)  # behind live replies, but not so far that a busy machine uses up its time limit
        signal.alarm(2 * seconds)  # in case the server is no longer there to end us
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


if __name__ == "__main__":
    main()
