"""One server for test after test, since starting one costs more than most tests do."""

import contextlib

import psutil

from streams import actions
from streams.models import StreamSession
from tests.harness.forks import ForkingSite
from tests.harness.waiting import eventually


class SharedServer:
    def __init__(self, folder):
        self._folder = folder
        self._server = None

    @contextlib.contextmanager
    def lent(self, provider):
        if self._server is None:
            self._server = ForkingSite.on_test_database(self._folder, provider.url).serve()
        earlier = len(self._server.output)
        yield self._server
        print(self._server.output[earlier:])  # pytest shows it if the test failed
        try:
            self._tidy()
        except BaseException:
            self.stop()
            raise

    def _tidy(self):
        """Nothing that this test began may call the next one's provider, or write to its database."""
        if not self._is_running_alone():
            self.stop()
            return
        unfinished = StreamSession.objects.unfinished()
        for stream in unfinished.ids():
            actions.stop(stream)
        eventually(lambda: not unfinished.exists())

    def _is_running_alone(self):
        if self._server.popen.poll() is not None:
            return False
        process = psutil.Process(self._server.popen.pid)
        return process.status() != psutil.STATUS_STOPPED and not process.children()

    def stop(self):
        if self._server:
            self._server.kill()
            self._server = None
