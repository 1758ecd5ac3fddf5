"""allauth's sixth migration puts addresses in lower case, so it shows that later migrations ran."""

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from accounts.management.base import is_migrated
from streams.models import StreamSession
from tests.harness.client import Client
from tests.privacy.move.moving import MESSAGES, forge, refusal, run


@pytest.fixture
def older(ada, leave):
    EmailAddress.objects.create(user=ada, email="Ada@Example.org")
    Client(ada).send()
    forge(
        path := leave(),
        migrations=lambda names: [
            [app, name] for app, name in names if app != "privacy" and (app != "account" or name < "0006")
        ],
        tables=lambda tables: [table for table in tables if not table["model"].startswith("privacy.")],
    )
    return path


def test_an_older_archive_goes_through_the_migrations_since(older):
    run("import_instance", older)

    assert EmailAddress.objects.get().email == "ada@example.org"
    assert StreamSession.objects.get().status == "failed"
    assert is_migrated()


def test_a_failure_leaves_the_tables_up_to_date(older):
    forge(older, entry=MESSAGES, replacing=(b'"user"', b"null"))

    assert "damaged" in refusal(older)
    assert is_migrated()


def test_every_migration_can_be_undone_in_a_transaction_and_none_is_squashed():
    migrations = MigrationLoader(None).disk_migrations.values()

    assert not [
        migration
        for migration in migrations
        if migration.replaces
        or not migration.atomic
        or not all(operation.reversible for operation in migration.operations)
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"version": lambda version: version + 1, "tables": lambda _: "another shape"},
        {"migrations": lambda names: [*names, ["accounts", "9999_later"]]},
    ],
)
def test_a_newer_archive_is_refused(ada, leave, change):
    forge(path := leave(), **change)

    assert "newer release" in refusal(path)


def test_an_app_that_is_not_installed_is_named(ada, leave):
    forge(path := leave(), migrations=lambda names: [*names, ["notes", "0001_initial"]])

    assert "lacks (notes): copy STEADYCHAT_APPS" in refusal(path)


def test_a_database_that_a_newer_release_migrated_is_not_exported(request, tmp_path):
    (recorder := MigrationRecorder(connection)).record_applied("accounts", "9999_later")
    request.addfinalizer(lambda: recorder.record_unapplied("accounts", "9999_later"))

    with pytest.raises(CommandError, match="newer release"):
        run("export_instance", "--output", tmp_path / "instance.zip")
