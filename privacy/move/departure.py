"""Writes a whole installation, from one moment, to an archive. It holds a few rows at a time."""

import zipfile
from typing import IO
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from plumbing.privacy_registry import Rule, registry
from privacy.erasure import ledger
from privacy.move import files, rows, schema
from privacy.move.archive import FORMAT, VERSION, Manifest, Table, Writer
from privacy.progress import OnProgress, Progress
from privacy.snapshot import snapshot


def export_instance(output: IO[bytes], on_progress: OnProgress = lambda *_: None) -> list[str]:
    """Returns what the operator should know."""
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as container:
        archive = Writer(container)
        with snapshot():  # which would time out while the files are packed
            migrations = schema.applied_migrations()
            moving = [(rule, _table(rule)) for rule in registry.values() if not rule.stays_behind]
            tables = [table for _, table in moving]
            progress = Progress(sum(table.rows for table in tables), on_progress)
            for rule, table in moving:
                with rows.encoded(rule) as lines:
                    archive.add(table.entry, progress.counted(lines))
            stored = [file for rule, table in moving for file in files.files_of(rule.model, table.columns)]
        missing = [file.name for file in stored if not files.pack(file, archive)]
        archive.finish(
            Manifest(FORMAT, VERSION, timezone.now(), migrations, tables, _erased_users(), archive.checksums)
        )
    return [f"The file {name!r} is no longer in storage, so its row moves without it." for name in missing]


def _table(rule: Rule) -> Table:
    columns = [field.name for field in rows.moving_fields(rule)]
    return Table(rule.model._meta.label_lower, columns, rule.model._base_manager.count())


def _erased_users() -> list[UUID]:
    return sorted(ledger.read(settings.ERASURE_LEDGER)) if settings.ERASURE_LEDGER.exists() else []
