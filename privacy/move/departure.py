"""Writes a whole installation, from one moment, to an archive. It holds a few rows at a time."""

import zipfile
from collections.abc import Mapping
from typing import IO

from django.utils import timezone

from plumbing.journal import sync
from plumbing.journal.chain import Journal
from plumbing.privacy_registry import Rule, registry
from privacy.models import Erasure
from privacy.move import files, rows, schema
from privacy.move.archive import FORMAT, JOURNAL, VERSION, Manifest, Table, Writer
from privacy.progress import OnProgress, Progress
from privacy.snapshot import snapshot


def export_instance(
    output: IO[bytes], on_progress: OnProgress = lambda *_: None, extra: Mapping[str, bytes] | None = None
) -> list[str]:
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
        for entry, content in (extra or {}).items():
            archive.add(entry, [content])
        _pack_journal(archive)
        erased = list(Erasure.objects.order_by("pk").values_list("pk", flat=True))
        archive.finish(
            Manifest(FORMAT, VERSION, timezone.now(), migrations, tables, erased, archive.checksums)
        )
    return [f"The file {name!r} is no longer in storage, so the archive lacks it." for name in missing]


def _table(rule: Rule) -> Table:
    columns = [field.name for field in rows.moving_fields(rule)]
    return Table(rule.model._meta.label_lower, columns, rule.model._base_manager.count())


def _pack_journal(archive: Writer) -> None:
    """Last, so that it holds the deletion of each file that has gone since the rows were read."""
    sync.write_pending()
    journal = Journal.configured()
    for name in journal.names():
        archive.add(JOURNAL + name, [journal.read(name)])
