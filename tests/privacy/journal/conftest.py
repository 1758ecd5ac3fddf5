import pytest
from django.db import connection, transaction


@pytest.fixture(autouse=True)
def commits(transactional_db):
    """Only a commit reaches the journal."""


class Dump:
    """Takes the database back, as the database's own tools do, and tells nobody."""

    def __init__(self):
        self.tables = sorted(connection.introspection.django_table_names())

    def take(self):
        self.for_each_table("CREATE TABLE dump_{0} AS SELECT * FROM {0}")

    def restore(self):
        self.for_each_table("DELETE FROM {0}", "INSERT INTO {0} SELECT * FROM dump_{0}")

    def for_each_table(self, *statements):
        with transaction.atomic(), connection.cursor() as cursor:
            for statement in statements:
                for table in self.tables:
                    cursor.execute(statement.format(table))


@pytest.fixture
def dump():
    yield (dump := Dump())
    dump.for_each_table("DROP TABLE IF EXISTS dump_{0}")
