import importlib.util
import pkgutil
from collections.abc import Iterator

from django.apps import AppConfig, apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder


def is_migrated() -> bool:
    """Compares names. Django's own way imports every migration, which each start would pay for."""
    applied = MigrationRecorder(connection).applied_migrations()
    return all((app.label, name) in applied for app in apps.get_app_configs() for name in _migrations(app))


def _migrations(app: AppConfig) -> Iterator[str]:
    package, _ = MigrationLoader.migrations_module(app.label)
    if package and (found := importlib.util.find_spec(package)):
        for module in pkgutil.iter_modules(found.submodule_search_locations or []):
            if not module.ispkg and module.name[0] not in "_~":
                yield module.name
