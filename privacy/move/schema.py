"""Lets a later release read an archive: the empty tables are migrated back, filled, and migrated forward."""

import contextlib
from collections.abc import Iterable, Iterator

from django.apps.registry import Apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from conversations.search.upkeep import reattach_indexes
from conversations.storage.counting import attach_counters, detach_counters
from privacy.erasure.statistics import keep_out_of_statistics
from privacy.errors import PrivacyError
from privacy.move.archive import Damaged, Newer

Name = tuple[str, str]  # an app, and one of its migrations


def applied_migrations() -> list[Name]:
    loader = MigrationLoader(connection)
    applied = {name for name in loader.applied_migrations if name[0] in loader.migrated_apps}
    if applied - loader.graph.nodes.keys():  # this release's models would miss what that one added
        raise PrivacyError("A newer release has migrated this database: export with that release.")
    return sorted(applied)


def create() -> None:
    """Makes this release's tables in an empty database. Call it in a transaction."""
    executor = _executor()
    executor.migrate(executor.loader.graph.leaf_nodes())
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    connection.check_constraints()


@contextlib.contextmanager
def as_of(migrations: Iterable[Name]) -> Iterator[Apps]:
    """Gives the models as these migrations left them. Call it in a transaction, with no rows to lose."""
    executor, then = _executor(), set(migrations)
    later = _later_than(then, executor)
    state = executor.loader.project_state(sorted(then))
    if later:
        executor.migrate(None, plan=[(migration, True) for migration in reversed(later)])
    detach_counters()
    yield state.apps
    connection.check_constraints()
    if later:
        _executor().migrate(None, plan=[(migration, False) for migration in later])
        reattach_indexes()
        keep_out_of_statistics()
    attach_counters()


def _later_than(then: set[Name], executor: MigrationExecutor) -> list[Migration]:
    graph = executor.loader.graph
    if absent := sorted({app for app, _ in then} - executor.loader.migrated_apps):
        raise PrivacyError(
            f"The archive has apps that this installation lacks ({', '.join(absent)}): "
            "copy STEADYCHAT_APPS from the old one, or upgrade to its release."
        )
    if then - graph.nodes.keys():
        raise Newer
    if not then or any(not then.issuperset(graph.forwards_plan(name)) for name in then):
        raise Damaged("its list of migrations has gaps")
    plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    return [migration for migration, _ in plan if (migration.app_label, migration.name) not in then]


def _executor() -> MigrationExecutor:
    # Between migrations, since PostgreSQL alters no table that has checks pending.
    return MigrationExecutor(connection, lambda *_: connection.check_constraints())
