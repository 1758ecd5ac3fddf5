"""The life of a `serve`, `worker` or `ask` process."""

import asyncio
import contextlib
import gc
import os
import resource
import signal
import sys
from collections.abc import AsyncIterator, Coroutine
from typing import Any, NoReturn

import structlog
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection

from accounts import secret_key
from accounts.schema import is_migrated
from chatproject import extensions
from chatproject.warm_up import warm_up
from plumbing import tasks
from plumbing.jobs import runner
from privacy.journal.start import apply_journal
from streams.runtime import Runtime

logger = structlog.get_logger(__name__)


def prepare() -> None:
    extensions.check()
    _allow_many_sockets()
    with contextlib.suppress(ImportError):  # not every platform has it
        import uvloop

        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())


def migrate() -> None:
    """Content types and permissions are made last, so a crash may have left only those undone."""
    if is_migrated() and ContentType.objects.count() >= len(apps.get_models()):
        secret_key.verify()
    else:
        call_command("migrate", verbosity=0)
        gc.collect()  # each migration made its own copies of the models, which `running` would freeze
    if apply_journal():
        secret_key.verify()  # which may have been changed since the backup
    connection.close()


def _allow_many_sockets() -> None:
    """Each reply and each viewer has one, and the usual soft limit is 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (65_536 if hard == resource.RLIM_INFINITY else hard, hard))


@contextlib.asynccontextmanager
async def running(*, viewers: bool, worker: bool) -> AsyncIterator[None]:
    """Leaving the block hands this process's replies over."""
    gc.freeze()  # what start-up made stays for good, and walking it would stall live replies
    async with (
        Runtime(viewers=viewers, worker=worker).running(),
        tasks.running(*_background_work() if worker else []),
    ):
        yield


def _background_work() -> list[Coroutine[Any, Any, None]]:
    """The worker of `streams` runs that app's jobs by itself, since it also works alone."""
    other_apps = [app for app in settings.OWN_APPS if app != "streams"]
    return [warm_up(), *runner.loops(other_apps)]


async def until_told_to_stop() -> None:
    loop, told = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, told.set)
    await told.wait()


def leave(life: "asyncio.Future[None]") -> NoReturn:
    """Exits without waiting for threads: one may be stuck on a database that no longer answers."""
    if error := life.exception():
        logger.error("process_failed", exc_info=error)
    sys.stdout.flush()
    os._exit(bool(error))
