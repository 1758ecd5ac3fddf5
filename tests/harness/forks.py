"""Real processes that start quickly, as forks of one that has the libraries imported, or Django set up."""

import contextlib
import functools
import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import connection

from tests.harness.site import MANAGE, Site
from tests.harness.warm import WarmFork, WarmParent

# None may read a setting, start a thread or make an event loop when it is imported.
LIBRARIES = [
    *("aiohttp", "channels_redis.pubsub", "chardet", "cryptography.fernet", "environ", "filelock"),
    *("prometheus_client", "psycopg_pool", "pytest", "requests", "structlog", "yaml"),
    *("autobahn.twisted.websocket", "channels.generic.websocket", "servestatic.responders", "uvicorn"),
    *("twisted.internet.asyncioreactor", "twisted.internet.ssl", "twisted.web.server", "uvloop"),
    *("django.contrib.admin", "django.db.backends.postgresql.psycopg_any", "django.db.migrations.executor"),
    *("django.core.handlers.asgi", "django.core.management", "django.template.defaulttags", "django.test"),
]

# Many tests set these alike. A process with any other setting of its own sets Django up by itself.
OFTEN_SET = {"STEADYCHAT_LEASE_SECONDS", "STEADYCHAT_RETRIES", "STEADYCHAT_TOOLS"}

# Here, so that the tests and their forks agree: a process that hashes a password anew ends its sessions.
PBKDF2PasswordHasher.iterations = 1

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload([__name__, *LIBRARIES])


def begin(*arguments):
    assert not settings.configured, "one of LIBRARIES has read the settings of the tests"
    become(*arguments)


def become(script, env, cwd, files):
    for descriptor, path in enumerate(files):
        os.dup2(os.open(path, os.O_RDWR | os.O_APPEND), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.stdin, sys.argv = os.fdopen(0), script
    sys.path += filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    runpy.run_path(script[0], run_name="__main__")


class Fork(context.Process):
    """With as much of Popen's interface as the tests use."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)
        if self.exitcode is None:
            raise subprocess.TimeoutExpired(self.name, timeout)
        return self.exitcode

    def send_signal(self, number):
        if self.poll() is None:  # or the id may be another process's by now
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


@functools.cache
def warm_parent(variables):
    return WarmParent(context, dict(variables))


class ForkingSite(Site):
    usual_env = None

    @classmethod
    def on_test_database(cls, folder, provider_url):
        name = connection.settings_dict["NAME"]
        server = settings.TEST_ENVIRONMENT["DATABASE_URL"].removesuffix("postgres")
        own = {"DATABASE_URL": f"{server or 'sqlite:///'}{name}", "OPENAI_BASE_URL": provider_url}
        site = cls(folder, settings.TEST_ENVIRONMENT | own)
        site.usual_env = dict(site.env)
        return site

    def launch(self, command, env, files):
        if command[:2] != MANAGE:
            return super().launch(command, env, files)
        env = {name: value for name, value in env.items() if name != "PYTEST_CURRENT_TEST"}
        arguments = [list(map(str, command[1:])), env, self.folder, files]
        if self._can_start_warm(env):
            return WarmFork(warm_parent(frozenset(env.items())), functools.partial(become, *arguments))
        (fork := Fork(target=begin, args=arguments)).start()
        return fork

    def _can_start_warm(self, env):
        if self.usual_env is None or (self.folder / ".env").exists():
            return False
        return {name for name, _ in env.items() - self.usual_env.items()} <= OFTEN_SET
