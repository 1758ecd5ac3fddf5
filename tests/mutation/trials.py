"""Runs tests in forks of a pytest process that has imported everything and made its database."""

import contextlib
import importlib
import multiprocessing
import os
import shutil
import signal
import sys
import time
import traceback
from collections import defaultdict
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from pytest_django.plugin import blocking_manager_key


def _warm_up(transactional_db, ada, tmp_path):
    """Leaves the session's fixtures set up."""


class Trials:
    def __init__(self, session, scratch):
        self._session = session
        self._home, self._clean_home = Path(settings.TEST_ENVIRONMENT["STEADYCHAT_HOME"]), scratch / "home"
        self._verdicts = None  # in a trial, its pipe
        self.seconds = {}  # that each test takes
        self.lines = {}  # that each test runs, by file
        self._run(pytest.Function.from_parent(session.items[0].parent, name="_", callobj=_warm_up))
        self._disconnect()
        shutil.copytree(self._home, self._clean_home)

    def survey(self, paths):
        """Also imports what the tests imported, so that no later fork has to."""
        with self._fork(lambda pipe: pipe.send(self._measure(paths))) as pipe:
            self.seconds, self.lines, modules = pipe.recv()
        for name in modules:
            with contextlib.suppress(ImportError):
                importlib.import_module(name)

    def killer(self, mutant, tests):
        """The first test that fails or hangs, if any, and whether it hung."""
        for stretch in (1, 4, 16):
            test, hung = self._try(mutant.apply, tests, stretch)
            # A busy machine must not pass for a hang: without the mutant, half of the time has to be enough.
            if not hung or self._try(lambda: None, [test], stretch / 2) == (None, False):
                return test, hung
        raise RuntimeError(f"{test.nodeid} fails or hangs without a mutant too.")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call):
        if self._verdicts and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
            self._verdicts.send("failed")
            os._exit(0)  # a report and a teardown would cost more than the test did

    def _try(self, prepare, tests, stretch):
        """A fork that ends without a verdict is our own fault, and raises EOFError: it is no kill."""

        def work(pipe):
            self._verdicts = pipe
            prepare()
            for test in tests:
                self._run(test)
                pipe.send("passed")

        with self._fork(work) as pipe:
            for test in tests:
                if not pipe.poll(stretch * (2 + 3 * self.seconds[test.nodeid])):
                    return test, True
                if pipe.recv() == "failed":
                    return test, False
        return None, False

    def _measure(self, paths):
        tracer = coverage.Coverage(data_file=None, config_file=False, include=list(map(str, paths)))
        seconds, lines = {}, defaultdict(lambda: defaultdict(set))
        with tracer.collect():
            for test in self._session.items:
                tracer.switch_context(test.nodeid)
                began = time.monotonic()
                self._run(test)
                seconds[test.nodeid] = time.monotonic() - began
        for path in paths:
            for line, tests in tracer.get_data().contexts_by_lineno(str(path.resolve())).items():
                for test in tests:
                    lines[test][path].add(line)
        return seconds, {test: dict(lines[test]) for test in seconds}, list(sys.modules)

    def _run(self, test):
        self._session._setupstate.teardown_exact(test)  # the fixtures of another file
        for report in runtestprotocol(test, log=False, nextitem=test.parent):
            assert not report.failed, f"{test.nodeid} fails without a mutant:\n{report.longreprtext}"

    @contextlib.contextmanager
    def _fork(self, work):
        ours, theirs = multiprocessing.Pipe()
        if not (child := os.fork()):
            try:
                os.setpgid(0, 0)
                work(theirs)
            except BaseException:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(0)
        theirs.close()
        try:
            yield ours
        finally:
            os.kill(child, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
            self._clean_up()

    def _clean_up(self):
        shutil.rmtree(self._home)
        shutil.copytree(self._clean_home, self._home)
        if connection.vendor == "postgresql":
            with self._session.config.stash[blocking_manager_key].unblock():
                call_command("flush", interactive=False, verbosity=0)
            self._disconnect()

    def _disconnect(self):
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()
