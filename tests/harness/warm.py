"""A process that has set Django up for one environment, and forks the commands that run in it."""

import gc
import importlib
import os
import signal
import subprocess
import threading
import time

import django

# What `serve` and `worker` import. Daphne is not here, since it makes an event loop when it is imported.
MODULES = ("chatproject.cli", "chatproject.process", "chatproject.urls", "assistant.turn.producer")


def set_up(env):
    os.environ.clear()
    os.environ.update({"DJANGO_SETTINGS_MODULE": "chatproject.settings"} | env)
    gc.disable()
    django.setup()
    for name in MODULES:
        importlib.import_module(name)
    gc.freeze()
    gc.enable()
    assert threading.active_count() == 1, "a thread would be missing from the forks"


def answer(pipe, env):
    """Is asked for a fork, by a function to run in it, or for a fork's exit code, by its id."""
    set_up(env)
    while isinstance(request := pipe.recv(), int) or (pid := os.fork()):
        if isinstance(request, int):
            ended, status = os.waitpid(request, os.WNOHANG)
            pipe.send(os.waitstatus_to_exitcode(status) if ended else None)
        else:
            pipe.send(pid)
    pipe.close()
    importlib.import_module("streams.bus").bus.__init__()  # or all forks would take each other for themselves
    request()


class WarmParent:
    def __init__(self, context, env):
        self._pipe, theirs = context.Pipe()
        self._lock = threading.Lock()
        context.Process(target=answer, args=[theirs, env], daemon=True).start()
        theirs.close()

    def ask(self, request):
        with self._lock:
            self._pipe.send(request)
            return self._pipe.recv()


class WarmFork:
    """With as much of Popen's interface as the tests use."""

    def __init__(self, parent, function):
        self._parent, self._code = parent, None
        self._lock = threading.Lock()
        self.pid = parent.ask(function)

    def poll(self):
        with self._lock:
            if self._code is None:
                self._code = self._parent.ask(self.pid)
            return self._code

    def wait(self, timeout=None):
        began = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            time.sleep(0.01)
        return self._code

    def send_signal(self, number):
        if self.poll() is None:  # or the id may be another process's by now
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
