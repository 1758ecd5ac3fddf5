"""During an upgrade the previous release's workers run on the new schema, so a migration only adds."""

import pytest
from django.db import migrations, models
from django.db.migrations.loader import MigrationLoader

from tests.harness.packages import PACKAGES

BREAKING = (
    *(migrations.DeleteModel, migrations.RenameModel, migrations.AlterModelTable),
    *(migrations.RemoveField, migrations.RenameField),
)
# For these, the changelog says to stop the old release first.
NEED_A_PAUSE = {
    "conversations.0010_file_texts",  # with the old column kept but emptied, a model would get empty files
}


def breaks_old_workers(operation):
    """To drop a column, take it out of the state in one release, and out of the database in a later one."""
    if isinstance(operation, migrations.AddField):
        field = operation.field
        return not (field.null or field.has_db_default() or field.many_to_many)
    return isinstance(operation, BREAKING)


def test_no_migration_breaks_the_release_before_it():
    ours = [each for (app, _), each in MigrationLoader(None).disk_migrations.items() if app in PACKAGES]
    rolling = [each for each in ours if not each.initial and str(each) not in NEED_A_PAUSE]
    later = [(each, operation) for each in rolling for operation in each.operations]

    assert ours
    assert [
        f"{each}: {operation.describe()}" for each, operation in later if breaks_old_workers(operation)
    ] == []


@pytest.mark.parametrize(
    ("operation", "breaks"),
    [
        (migrations.AddField("message", "new", models.IntegerField(default=0)), True),
        (migrations.AddField("message", "new", models.IntegerField(db_default=0)), False),
        (migrations.AddField("message", "new", models.IntegerField(null=True)), False),
        (migrations.RenameField("message", "old", "new"), True),
    ],
)
def test_the_rule_tells_the_two_kinds_apart(operation, breaks):
    assert breaks_old_workers(operation) == breaks
