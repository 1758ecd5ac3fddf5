"""The product's own processes."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import requests

from tests.harness.ports import free_port
from tests.harness.waiting import PATIENCE, eventually

ROOT = Path(__file__).parents[2]
START_SECONDS = 120  # a start takes seconds of processor time, of which a busy machine gives it little
MANAGE = [sys.executable, ROOT / "manage.py"]
SETTINGS = ("STEADYCHAT_", "OPENAI_", "ANTHROPIC_", "DATABASE_URL", "REDIS_URL", "DJANGO_")


def bare_environment():
    """This process's environment, without anything that configures the product."""
    return {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}


class Process:
    def __init__(self, popen, log, port=None):
        self.popen = popen
        self.log = log
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def kill(self):
        self.popen.kill()
        self.popen.wait()

    def terminate(self):
        self.popen.terminate()
        return self.popen.wait(PATIENCE)

    def freeze(self):
        self.popen.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.popen.send_signal(signal.SIGCONT)

    def is_ready(self):
        assert self.popen.poll() is None, f"the process exited:\n{self.output}"
        if self.port is None:
            return "The worker is running." in self.output
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/readyz", timeout=PATIENCE).ok


class Site:
    """An installation. What is put in `env` goes to the processes that start after it."""

    def __init__(self, folder, env):
        self.folder = folder
        self.env = bare_environment() | env
        self.program = MANAGE
        self.processes = []

    def start(self, *arguments, port=None, program=None, env=None):
        """Does not wait for the process to be ready."""
        if arguments[:1] == ("serve",) and (server := os.environ.get("TEST_SERVER")):
            arguments = (*arguments, "--server", server)
        (log := self.folder / f"process-{len(self.processes)}.log").write_text("")
        command = [*(program or self.program), *arguments, *(["--port", str(port)] if port else [])]
        popen = self.launch(command, self.env | (env or {}), [Path(os.devnull), log, log])
        self.processes.append(Process(popen, log, port))
        return self.processes[-1]

    def serve(self, *flags, port=None):
        eventually((server := self.start("serve", *flags, port=port or free_port())).is_ready, START_SECONDS)
        return server

    def worker(self):
        eventually((worker := self.start("worker")).is_ready, START_SECONDS)
        return worker

    def run(self, *arguments, stdin=""):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
            for path, text in zip(files, (stdin, "", ""), strict=True):
                path.write_text(text)
            popen = self.launch([*self.program, *arguments], self.env, files)
            try:
                code = popen.wait(START_SECONDS)
            finally:
                popen.kill()
            return subprocess.CompletedProcess(arguments, code, *(path.read_text() for path in files[1:]))

    def launch(self, command, env, files):
        with files[0].open("rb") as stdin, files[1].open("ab") as stdout, files[2].open("ab") as stderr:
            return subprocess.Popen(
                command, env=env, cwd=self.folder, stdin=stdin, stdout=stdout, stderr=stderr
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
