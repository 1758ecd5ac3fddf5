import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.core.management.color import no_style
from django.db import connection, transaction


@pytest.fixture(autouse=True)
def commits(transactional_db):
    """Only a commit reaches the journal."""


class Dump:
    """Takes the database back, as the database's own tools do, and tells nobody."""

    def __init__(self):
        self.tables = sorted(connection.introspection.django_table_names())
        self.names = []

    def take(self, name="dump"):
        self.names.append(name)
        self.for_each_table(f"CREATE TABLE {name}_{{0}} AS SELECT * FROM {{0}}")

    def restore(self, name="dump"):
        self.for_each_table("DELETE FROM {0}", f"INSERT INTO {{0}} SELECT * FROM {name}_{{0}}")
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence")
            for statement in connection.ops.sequence_reset_sql(no_style(), [Group, LogEntry]):
                cursor.execute(statement)

    def for_each_table(self, *statements):
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in statements:
                for table in self.tables:
                    cursor.execute(statement.format(table))


@pytest.fixture
def dump():
    yield (dump := Dump())
    dump.for_each_table(*(f"DROP TABLE IF EXISTS {name}_{{0}}" for name in dump.names))
