"""The file in which release 0.1.0 listed erased users. It is read into the journal once."""

import contextlib
import json
from collections.abc import Collection
from pathlib import Path
from uuid import UUID

from django.conf import settings
from django.db import transaction

from accounts.models import User
from plumbing.journal.sync import already_recorded
from privacy.erasure.account import erase_again, user_erased
from privacy.errors import PrivacyError
from privacy.models import Erasure


def is_waiting() -> bool:
    return bool(settings.ERASURE_LEDGER.is_file())


def read_in() -> None:
    path: Path = settings.ERASURE_LEDGER
    with contextlib.suppress(FileNotFoundError):  # also if another process is ahead of us
        take_over(_parse(path.read_bytes(), path))
        path.replace(path.with_name(f"{path.name}.read"))


@transaction.atomic
def take_over(users: Collection[UUID]) -> None:
    """A migration has put those who have a receipt into the journal."""
    for user in users:
        if User.objects.filter(pk=user).exists() or not Erasure.objects.filter(pk=user).exists():
            user_erased.record(user=user)
            with already_recorded():
                erase_again(user)


def _parse(data: bytes, path: Path) -> set[UUID]:
    """One id a line. The file may have been through any editor."""
    lines = data.decode(json.detect_encoding(data), errors="replace").splitlines()
    ids = set()
    for number, line in enumerate(lines, 1):
        try:
            if entry := line.partition("#")[0].strip():
                ids.add(UUID(entry))
        except ValueError:
            raise PrivacyError(f"Line {number} of the erasure ledger {path} is not a user's id.") from None
    return ids
