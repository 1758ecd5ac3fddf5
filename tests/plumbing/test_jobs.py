import asyncio
import dataclasses
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from conversations.imports.attempt import run_import
from conversations.models import Import
from plumbing import child, tasks
from plumbing.housekeeping import COMMENT
from plumbing.jobs import leased, periodic, runner
from plumbing.jobs.periodic import PeriodicJob
from plumbing.jobs.supervisor import Supervisor
from plumbing.models import PeriodicRun
from tests.harness.waiting import PATIENCE

HOUR = timedelta(hours=1)


@pytest.fixture
def runs():
    return []


@pytest.fixture
def hourly(db, runs):
    return PeriodicJob(lambda: runs.append(1), HOUR.total_seconds())


def at_once(function, count=4):
    together = threading.Barrier(count)

    def call(_):
        together.wait(PATIENCE)
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(call, range(count)))


def test_of_several_workers_one_runs_a_periodic_job_in_each_period(transactional_db, hourly, runs):
    at_once(hourly.run_if_due)
    assert len(runs) == 1

    PeriodicRun.objects.update(started_at=timezone.now() - 2 * HOUR)
    at_once(hourly.run_if_due)

    assert len(runs) == 2


def test_a_worker_that_starts_within_a_period_waits_only_for_the_rest_of_it(hourly, runs):
    PeriodicRun.objects.create(name=hourly.name, started_at=timezone.now() - HOUR * 0.75)

    assert 0 < hourly.run_if_due() <= hourly.seconds / 4 + 1
    assert runs == []


def test_a_clock_that_was_set_back_does_not_hold_a_job_up(hourly, runs):
    PeriodicRun.objects.create(name=hourly.name, started_at=timezone.now() + 1000 * HOUR)

    hourly.run_if_due()

    assert len(runs) == 1


def test_a_job_with_nothing_to_do_runs_as_soon_as_there_is_something(hourly, runs, ada):
    job = dataclasses.replace(hourly, if_any=Import.objects.all)
    job.run_if_due()
    assert runs == []

    Import.objects.create(user=ada)
    job.run_if_due()

    assert len(runs) == 1


async def test_a_periodic_job_comes_round_again_after_it_failed(transactional_db, monkeypatch):
    monkeypatch.setattr(periodic, "jobs", {})
    loop, tries = asyncio.get_running_loop(), asyncio.Semaphore(0)

    @periodic.periodic(seconds=0.01)
    def fail():
        loop.call_soon_threadsafe(tries.release)
        raise ValueError

    async with asyncio.timeout(PATIENCE), tasks.running(*runner.loops(["tests.plumbing"])):
        await tries.acquire()
        await tries.acquire()


def test_every_job_runs_and_an_idle_installation_writes_only_for_the_rare_ones(transactional_db):
    runner.discover(settings.OWN_APPS)
    frequent = [job for job in periodic.jobs.values() if job.seconds < 600]
    for job in periodic.jobs.values():
        job.work()

    with CaptureQueriesContext(connection) as queries:
        for job in frequent:
            job.run_if_due()
        for kind in leased.kinds.values():
            Supervisor(kind).tend()

    assert frequent
    assert {query["sql"].removeprefix(COMMENT).split()[0] for query in queries} == {"SELECT"}


def test_of_several_workers_one_claims_a_job(transactional_db, ada):
    Import.objects.create(user=ada, status="pending")

    (claimed,) = filter(None, at_once(run_import.claim_next))

    assert Import.objects.values_list("claim", "attempts").get() == (claimed.claim, 1)


def test_a_job_waits_for_its_due_time(ada):
    Import.objects.create(user=ada, status="pending", due_at=timezone.now() + HOUR)
    due = Import.objects.create(user=ada, status="pending", due_at=timezone.now() - HOUR)

    assert [run_import.claim_next(), run_import.claim_next()] == [due, None]


@pytest.fixture
def children(monkeypatch):
    """Real processes, which wait for ever instead of doing the job."""
    started, start = [], child.start

    def start_waiting(*_, **options):
        started.append(start("signal.pause", **options))
        return started[-1]

    monkeypatch.setattr(child, "start", start_waiting)
    yield started
    for process in started:
        with process:
            process.kill()


def test_a_worker_keeps_the_lease_and_kills_its_child_once_the_job_is_deleted(ada, children):
    ended, job = [], Import.objects.create(user=ada, status="pending")
    supervisor = Supervisor(dataclasses.replace(run_import, after_attempt=ended.append))
    supervisor.tend()
    Import.objects.update(lease_expires_at=timezone.now() - HOUR)
    supervisor.tend()
    assert (run_import.claim_next(), [each.poll() for each in children], ended) == (None, [None], [])

    Import.objects.all().delete()
    supervisor.tend()

    assert (children[0].poll() is None, ended) == (False, [job])


def test_a_job_that_has_failed_twice_waits_before_its_next_attempt(ada):
    Import.objects.create(user=ada, status="pending", file="imports/gone")
    for _ in range(2):
        run_import.release(run_import.claim_next())

    assert (run_import.claim_next(), Import.objects.get().status) == (None, "pending")


def test_a_job_whose_child_keeps_dying_is_given_up(ada, children, monkeypatch):
    monkeypatch.setattr(leased, "BACK_OFF", timedelta(seconds=-1))
    Import.objects.create(user=ada, status="pending", file="imports/gone")
    supervisor = Supervisor(run_import)

    for _ in range(leased.ATTEMPTS + 1):
        supervisor.tend()
        children[-1].kill()
        children[-1].wait()

    assert (len(children), Import.objects.get().status) == (leased.ATTEMPTS, "failed")
