"""A secret key that Steadychat generated goes into each backup, or a new machine could unseal nothing."""

import contextlib
from pathlib import Path

from django.conf import settings

from accounts.secret_key import key_changed
from plumbing.journal.entries import Entry
from privacy.management.base import writing
from privacy.move.archive import Reader

ENTRY = "secret_key"


def _path() -> Path:
    return Path(settings.HOME, "secret_key")


def _is_in_use() -> bool:
    """One from the environment is the operator's to keep."""
    with contextlib.suppress(FileNotFoundError):
        return _path().read_text().strip() == settings.SECRET_KEY
    return False


def for_backup() -> dict[str, bytes]:
    return {ENTRY: _path().read_bytes()} if _is_in_use() else {}


def take_from(archive: Reader, later: list[Entry]) -> bool:
    """For this process only. A key that was replaced since, perhaps because it leaked, does not come back."""
    replaced = any(each.kind == key_changed.name for entry in later for each in entry.body.decisions)
    if replaced or ENTRY not in archive.manifest.checksums or not _is_in_use():
        return False
    with archive.open(ENTRY) as file:
        settings.SECRET_KEY = file.read().decode().strip()
    return True


def store() -> None:
    with writing(_path()) as file:
        file.write(settings.SECRET_KEY.encode())
