"""Fills a new installation from an archive: with all of it, or with nothing."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from django.apps.registry import Apps
from django.db import IntegrityError, connection, transaction
from django.db.models import Model

from accounts.models import Installation, User
from plumbing.database import allow_idling
from plumbing.journal import sync
from plumbing.journal.chain import Chain, Journal
from plumbing.privacy_registry import registry
from privacy.errors import PrivacyError
from privacy.journal import ledger
from privacy.journal.start import apply_journal
from privacy.move import files, schema
from privacy.move.archive import Damaged, PackedJournal, Reader, Table, reading
from privacy.move.tables import Loader
from privacy.progress import OnProgress

IDLE_SECONDS = 7 * 24 * 3600  # the transaction is idle while files are copied
SECRETS = (
    "Everyone has to sign in again, since browser sessions depend on the old secret key. "
    "Passwords and API tokens work as before. The environment's settings are not in an archive."
)


def import_instance(path: Path, on_progress: OnProgress = lambda *_: None) -> list[str]:
    """Returns what the operator should know."""
    with reading(path) as archive:
        with all_or_nothing() as undo:
            _require_empty()
            load(archive, undo, on_progress)
            notes = [*arrive(), SECRETS]
        if replayed := apply_later_decisions(archive):
            notes.append(f"Decisions made since the archive, and now applied: {replayed}.")
    return notes


def load(
    archive: Reader, undo: contextlib.ExitStack, on_progress: OnProgress, *, overwrite: bool = False
) -> None:
    """Into empty tables. The archive's journal becomes the start of this installation's."""
    journal = Journal.configured()
    journal.extend(Chain(PackedJournal(archive)), undo)
    with schema.as_of(archive.manifest.migrations) as apps:
        tables = {_model(apps, table): table for table in archive.manifest.tables}
        Loader(archive, on_progress).load(tables)
        for model, table in tables.items():
            files.unpack(files.files_of(model, table.columns), archive, undo, overwrite=overwrite)
    sync.check_replayable(journal)


def arrive() -> list[str]:
    return [note for rule in registry.values() if (note := rule.on_arrival())]


def apply_later_decisions(archive: Reader) -> int:
    replayed = apply_journal()
    ledger.take_over(archive.manifest.erased_users)
    return replayed


@contextlib.contextmanager
def all_or_nothing() -> Iterator[contextlib.ExitStack]:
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
