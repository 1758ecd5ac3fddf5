"""The ids of erased users, in a file of their own, so that restoring the database cannot forget them."""

import json
import os
from pathlib import Path
from uuid import UUID

from django.conf import settings
from filelock import FileLock

from privacy.errors import PrivacyError
from privacy.models import Erasure


def read(path: Path) -> set[UUID]:
    """One id a line. The file may have been through any editor."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PrivacyError(f"The erasure ledger {path} cannot be read: {error.strerror}.") from None
    lines = data.decode(json.detect_encoding(data), errors="replace").splitlines()
    ids = set()
    for number, line in enumerate(lines, 1):
        try:
            if entry := line.partition("#")[0].strip():
                ids.add(UUID(entry))
        except ValueError:
            raise PrivacyError(f"Line {number} of the erasure ledger {path} is not a user's id.") from None
    return ids


def write(*users: UUID) -> None:
    """Adds these, and any that the database knows of and the file does not."""
    path: Path = settings.ERASURE_LEDGER.resolve()  # replacing a link would leave its target behind
    try:
        with FileLock(f"{path}.lock"):
            ids = {
                *users,
                *Erasure.objects.values_list("pk", flat=True),
                *(read(path) if path.exists() else ()),
            }
            with (draft := path.with_name(f"{path.name}.new")).open("w") as output:
                output.writelines(f"{user}\n" for user in sorted(ids))
                output.flush()
                os.fsync(output.fileno())
            draft.replace(path)
    except OSError as error:
        raise PrivacyError(f"The erasure ledger {path} cannot be written: {error.strerror}.") from None
