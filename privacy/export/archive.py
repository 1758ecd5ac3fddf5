"""Art. 15 and 20: everything about one user, from one moment, as a ZIP. It holds one row at a time."""

import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import IO, Any
from uuid import UUID

import msgspec
from django.utils import timezone

from accounts.models import User
from conversations.models import Removal
from conversations.removal import finish_removals
from plumbing.privacy_registry import Row, personal_rules
from privacy.errors import PrivacyError
from privacy.export import inventory, pages, uploads
from privacy.export.statement import statement
from privacy.progress import OnProgress, Progress
from privacy.snapshot import snapshot

FORMAT, VERSION = "steadychat-user-export", 1


def write_export(user: UUID, output: IO[bytes], on_progress: OnProgress = lambda *_: None) -> bytes:
    """Returns the inventory of what it holds."""
    finish_removals(Removal.objects.filter(conversation__messages__author=user).distinct())
    with snapshot(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive, ExitStack() as cursors:
        _check_present(user)
        counts = {rule.name: rule.rows(user).count() for rule in personal_rules()}
        total = sum(counts.values()) + counts["conversations"] + uploads.stored(user).count()
        counted = partial(_counted, Progress(total, on_progress), cursors)
        for rule in personal_rules():
            _write_rows(archive, f"data/{rule.name}.json", counted(rule.export(user)))
        manifest = _manifest(user, counts)
        archive.writestr("manifest.json", msgspec.json.format(msgspec.json.encode(manifest)))
        pages.write(archive, user, manifest, counted, uploads.write(archive, counted(uploads.listed(user))))
        held = inventory.take(user)
    _check_present(user)  # an erasure that began meanwhile wins
    return held


def _check_present(user: UUID) -> None:
    if not User.objects.filter(pk=user, being_erased=False).exists():
        raise PrivacyError("This account is being erased.")


def _counted(progress: Progress, cursors: ExitStack, rows: Generator[Row, None, None]) -> Iterator[Row]:
    cursors.callback(rows.close)  # while the snapshot is still open, however the export ends
    return progress.counted(rows)


def _write_rows(archive: zipfile.ZipFile, name: str, rows: Iterable[Row]) -> None:
    with archive.open(name, "w", force_zip64=True) as entry:
        entry.write(b"[")
        for number, row in enumerate(rows):
            entry.write((b",\n" if number else b"\n") + msgspec.json.encode(row))
        entry.write(b"\n]\n")


def _manifest(user: UUID, counts: dict[str, int]) -> dict[str, Any]:
    files = [
        {
            "path": f"data/{rule.name}.json",
            "holds": rule.holds,
            "rows": counts[rule.name],
            "withheld": dict(rule.withheld),
        }
        for rule in personal_rules()
    ]
    about = {"format": FORMAT, "version": VERSION, "created_at": timezone.now(), "user": user}
    return about | {"statement": statement(user), "files": files}
