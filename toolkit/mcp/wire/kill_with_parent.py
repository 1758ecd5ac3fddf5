"""A script that becomes the command it is given, whose process group then ends when its input does.

A server that hangs never notices that we are gone, and a killed process can tell nobody.
The command's output ends at a line that is too long, since the client would keep any in memory.
"""

import os
import select
import signal
import sys
import time

GRACE_SECONDS = 2
CHUNK_BYTES = 2**16


def bound_output(line_bytes: int) -> None:
    """From here on, what this process writes goes through another."""
    source, sink = os.pipe()
    if not os.fork():
        os.close(sink)
        try:
            relay(source, line_bytes)
        finally:
            os._exit(0)
    os.dup2(sink, 1)
    os.close(source)
    os.close(sink)


def relay(source: int, line_bytes: int) -> None:
    length = 0  # of the line that is still open
    with open(1, "wb") as output:
        while chunk := os.read(source, CHUNK_BYTES):
            first, *rest = chunk.split(b"\n")
            if length + len(first) > line_bytes:
                return
            length = len(rest[-1]) if rest else length + len(first)
            output.write(chunk)
            output.flush()


def watch() -> None:
    os.close(1)  # or the output would stay open after the server's end
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    poll = select.poll()
    poll.register(0, select.POLLHUP)
    poll.poll()
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    bound_output(int(sys.argv[1]))
    if os.getpgrp() == os.getpid() and not os.fork():
        watch()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execvp(sys.argv[2], sys.argv[2:])
