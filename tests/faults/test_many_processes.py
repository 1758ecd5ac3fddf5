import io

import pytest
from django.core.management import call_command
from django.db import connection

from accounts import secret_key
from tests.harness.daemons import Postgres
from tests.harness.ports import free_port
from tests.harness.site import START_SECONDS
from tests.harness.waiting import eventually


@pytest.fixture
def empty_database(site):
    if connection.vendor == "sqlite":
        site.env |= {"DATABASE_URL": "", "STEADYCHAT_HOME": str(site.folder / "new" / "home")}
        yield
    else:
        with Postgres() as postgres:
            site.env["DATABASE_URL"] = postgres.url
            yield


@pytest.mark.everything
def test_processes_that_start_together_on_an_empty_database_migrate_once(site, empty_database):
    processes = [site.start("worker"), site.start("worker"), site.start("serve", port=free_port())]

    eventually(lambda: all(process.is_ready() for process in processes), 3 * START_SECONDS)

    script = """
from django.db.migrations.recorder import MigrationRecorder
applied = MigrationRecorder.Migration.objects.values_list("app", "name")
print(len(applied) == len(set(applied)) > 0)
"""
    assert site.run("shell", "-v", "0", "-c", script).stdout == "True\n"


DIE_BEFORE_RECORDING = """
import os
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

record = MigrationRecorder.record_applied

def record_or_die(recorder, app, name):
    if (app, name) == ("conversations", "0001_initial"):
        os._exit(9)
    record(recorder, app, name)

MigrationRecorder.record_applied = record_or_die
call_command("migrate")
"""


@pytest.mark.everything
def test_a_first_start_that_died_half_way_is_finished_by_the_next(site, empty_database):
    """At the worst moment: a migration has made its tables, and is not yet recorded."""
    assert site.run("shell", "-v", "0", "-c", DIE_BEFORE_RECORDING).returncode == 9

    assert site.serve().is_ready()
    assert site.run("add_user", "ada").returncode == 0


def test_a_process_with_another_secret_key_refuses_to_start_until_it_is_adopted(site):
    secret_key.verify()
    site.env["STEADYCHAT_SECRET_KEY"] = "another key"

    for command in (["serve", "--port", str(free_port())], ["worker"], ["add_user", "ada"]):
        refused = site.run(*command)
        assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
        assert "STEADYCHAT_SECRET_KEY" in refused.stderr

    assert site.run("adopt_secret_key").returncode == 0
    assert site.worker().is_ready()


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--dry-run", stdout=(output := io.StringIO()))

    assert output.getvalue() == "No changes detected\n"
