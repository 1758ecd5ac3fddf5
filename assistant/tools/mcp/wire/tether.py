"""A script that becomes the command it is given, whose process group then ends when its input does.

A server that hangs never notices that we are gone, and a killed process can tell nobody.
"""

import os
import select
import signal
import sys
import time

GRACE_SECONDS = 2


def watch() -> None:
    os.close(1)  # or the output would stay open after the server's end
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    poll = select.poll()
    poll.register(0, select.POLLHUP)
    poll.poll()
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    if os.getpgrp() == os.getpid() and not os.fork():
        watch()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execvp(sys.argv[1], sys.argv[1:])
