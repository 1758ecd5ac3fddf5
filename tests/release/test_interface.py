"""A program written against any release keeps working."""

import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader

from tests.harness.client import Client
from tests.harness.site import ROOT
from tests.release.comparison import breaks
from tests.release.interface import routes, whole
from tests.release.releases import FOLDER, RELEASES, VERSION, every_release, recorded

pytestmark = pytest.mark.sqlite

# What was taken away because users gain by it. The changelog has to give the upgrade step.
WITHDRAWN = {"repeat_erasures": "commands > repeat_erasures is gone"}


def test_this_version_is_recorded():
    assert FOLDER / VERSION in RELEASES, "run scripts/release-record"


@every_release
def test_no_route_has_lost_anything_or_needs_more(release, ada):
    then, now = recorded(release, "openapi"), Client(ada).get("/api/schema/")
    assert list(breaks(routes.describe(then), routes.describe(now))) == []


@every_release
def test_nothing_else_that_is_public_is_gone_or_needs_more(release, ada, engine, provider):
    broken = breaks(recorded(release, "interface"), whole.describe(Client(ada), engine, provider))
    assert [each for each in broken if each not in WITHDRAWN.values()] == []


@pytest.mark.parametrize("name", WITHDRAWN)
def test_the_changelog_has_an_upgrade_step_for_what_was_withdrawn(name):
    entries = (ROOT / "CHANGELOG.md").read_text().split("\n- ")
    assert any(f"`{name}`" in entry.partition("**Upgrade:**")[2] for entry in entries)


@every_release
def test_no_released_migration_is_gone(release):
    released = set(map(tuple, recorded(release, "migrations")))
    assert released - MigrationLoader(None).graph.nodes.keys() == set()


def test_the_migrations_describe_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")
