"""Runs the registered jobs in a worker."""

import asyncio
import importlib
import importlib.util
from collections.abc import Collection, Coroutine
from functools import partial
from typing import Any

import structlog

from plumbing import database, tasks
from plumbing.errors import Unavailable
from plumbing.jobs import leased, periodic
from plumbing.jobs.supervisor import Supervisor

logger = structlog.get_logger(__name__)

POLL_SECONDS = 2


def discover(apps: Collection[str]) -> None:
    for app in apps:
        if importlib.util.find_spec(f"{app}.jobs"):
            importlib.import_module(f"{app}.jobs")


def loops(apps: Collection[str]) -> list[Coroutine[Any, Any, None]]:
    """One for each job of these apps, for `tasks.running`."""
    discover(apps)
    prefixes = tuple(f"{app}." for app in apps)
    supervisors = [Supervisor(kind) for name, kind in leased.kinds.items() if name.startswith(prefixes)]
    return [
        *(_repeat(job) for name, job in periodic.jobs.items() if name.startswith(prefixes)),
        *(tasks.repeat(partial(database.jobs.run, each.tend), POLL_SECONDS) for each in supervisors),
    ]


async def _repeat(job: periodic.PeriodicJob) -> None:
    while True:
        wait = job.seconds
        try:
            wait = await database.jobs.run(job.run_if_due)
        except Unavailable:
            pass  # the next round tries again
        except Exception:
            logger.exception("background_step_failed", job=job.name)
        await asyncio.sleep(wait)
