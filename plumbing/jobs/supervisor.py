"""The worker's side of a leased job: it claims one, and keeps the lease while a child process works."""

import os
import subprocess
from typing import Generic

from plumbing import child, precompiled
from plumbing.confine import Ending, Limits
from plumbing.jobs import relay
from plumbing.jobs.leased import J, LeasedKind


class Supervisor(Generic[J]):
    """Never waits for its child, so a worker can stop at any time."""

    def __init__(self, kind: LeasedKind[J]) -> None:
        self._kind = kind
        self._running: tuple[J, subprocess.Popen[bytes]] | None = None

    def tend(self) -> None:
        if self._running:
            job, process = self._running
            if process.poll() is None and self._kind.renew(job):
                return
            with process:
                process.kill()
            self._kind.release(job)
            self._running = None
        if precompiled.exists(self._kind.due) and (claimed := self._kind.claim_next()):
            self._running = claimed, self._start(claimed)

    def _start(self, job: J) -> subprocess.Popen[bytes]:
        limits = Limits(Ending.INPUT, niceness=self._kind.niceness)
        with relay.listening() as pipe:
            call = "plumbing.jobs.process.main", self._kind.name, str(job.pk), str(job.claim), str(pipe)
            return child.start(*call, limits=limits, environment=os.environ, inherited=[pipe])
