import signal

import psutil
from django.db import transaction

from tests.harness.waiting import eventually


def freeze_between_writes(popen):
    """A process that froze with SQLite's write lock would keep it, so this holds the lock meanwhile."""
    with transaction.atomic():
        popen.send_signal(signal.SIGSTOP)
        eventually(lambda: psutil.Process(popen.pid).status() == psutil.STATUS_STOPPED)
