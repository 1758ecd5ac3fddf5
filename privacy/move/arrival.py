"""Fills a new installation from an archive: with all of it, or with nothing."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from django.apps.registry import Apps
from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Model

from accounts.models import Installation, User
from plumbing.database import allow_idling
from plumbing.privacy_registry import registry
from privacy.erasure import ledger
from privacy.errors import PrivacyError
from privacy.move import files, schema
from privacy.move.archive import Damaged, Reader, Table, reading
from privacy.move.tables import Loader
from privacy.progress import OnProgress

IDLE_SECONDS = 7 * 24 * 3600  # the transaction is idle while files are copied
SECRETS = (
    "Everyone has to sign in again, since browser sessions depend on the old secret key. "
    "Passwords and API tokens work as before. The environment's settings are not in an archive."
)


def import_instance(path: Path, on_progress: OnProgress = lambda *_: None) -> list[str]:
    """Returns what the operator should know."""
    with reading(path) as archive, _all_or_nothing() as undo:
        _require_empty()
        with schema.as_of(archive.manifest.migrations) as apps:
            tables = {_model(apps, table): table for table in archive.manifest.tables}
            Loader(archive, on_progress).load(tables)
            for model, table in tables.items():
                files.unpack(files.files_of(model, table.columns), archive, undo)
        notes = [rule.on_arrival() for rule in registry.values()]
        notes += [SECRETS, _merge_ledgers(archive)]
    return [note for note in notes if note]


@contextlib.contextmanager
def _all_or_nothing() -> Iterator[contextlib.ExitStack]:
    """One transaction, and a stack for undoing what is done outside the database if that fails."""
    # SQLite alters a table only with its key checks off, and cannot turn them off in a transaction.
    with contextlib.ExitStack() as undo, connection.constraint_checks_disabled():
        try:
            with transaction.atomic(durable=True):
                allow_idling(IDLE_SECONDS)
                yield undo
        except IntegrityError:
            raise Damaged("its rows contradict each other") from None
        undo.pop_all()


def _require_empty() -> None:
    Installation.objects.select_for_update().first()  # holds off new accounts, and a second import
    if User.objects.exists():
        raise PrivacyError("This installation has users already: import into a new one.")
    for model, rule in registry.items():
        if not (rule.stays_behind or rule.matched_by) and model._base_manager.exists():
            raise PrivacyError(
                f"This installation has data already ({model._meta.verbose_name_plural}): "
                "import into a new one."
            )


def _model(apps: Apps, table: Table) -> type[Model]:
    try:
        return apps.get_model(table.model)
    except (LookupError, ValueError):
        raise Damaged(f"no table is called {table.model!r}") from None


def _merge_ledgers(archive: Reader) -> str:
    ledger.write(*archive.manifest.erased_users)
    back = ledger.read(settings.ERASURE_LEDGER).intersection(User.objects.values_list("pk", flat=True))
    return f"Erased users who are still in this archive: {len(back)}. Run `repeat_erasures`." if back else ""
