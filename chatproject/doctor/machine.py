"""The disk, and the environment."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, storages
from django.db import connection

from chatproject import environment, extensions
from chatproject.doctor.findings import Finding, Fine, Note, Problem
from extraction import ocr

LEAST_FREE_BYTES = 2**29
LEAST_KEY_CHARACTERS = 50


def check_disk() -> Iterator[Finding]:
    yield _room("STEADYCHAT_HOME", settings.HOME)
    yield _room("TMPDIR", Path(tempfile.gettempdir()))
    if connection.vendor == "sqlite" and environment.text("DATABASE_URL"):
        yield _room("DATABASE_URL", Path(connection.settings_dict["NAME"]).parent)
    if isinstance(files := storages["default"], FileSystemStorage):
        folder = Path(files.location)  # the first upload makes it
        yield _room("STEADYCHAT_FILES", next(each for each in (folder, *folder.parents) if each.exists()))
    else:
        yield _bucket()


def _room(setting: str, folder: Path) -> Finding:
    try:
        with tempfile.TemporaryFile(dir=folder):
            free = shutil.disk_usage(folder).free
    except OSError as error:
        return Problem(f"{folder} cannot be written ({error.strerror}): allow that, or change {setting}.")
    if free < LEAST_FREE_BYTES:
        return Problem(f"{folder} has only {free // 2**20} MiB free: make room, or change {setting}.")
    return Fine(f"{setting} has {free / 2**30:.1f} GiB free.")


def _bucket() -> Finding:
    try:
        storages["default"].listdir("doctor")
    except Exception as error:  # the library is optional, so its classes cannot be named
        kind = type(error).__name__
        return Problem(f"The bucket cannot be read ({kind}): check STEADYCHAT_FILES and the AWS_ variables.")
    return Fine("The bucket answers.")


def check_ocr() -> Iterator[Finding]:
    if ocr.is_installed():
        yield Fine("It is installed.")
    else:
        yield Note("Scans and pictures of text are not read: install Steadychat with its `ocr` extra.")


def check_settings() -> Iterator[Finding]:
    extensions.check()
    yield Fine("Every value is valid.")
    for name in environment.unknown():
        yield Note(f"{name} is not a setting, and has no effect.")
    if len(settings.SECRET_KEY) < LEAST_KEY_CHARACTERS:
        yield Note(f"STEADYCHAT_SECRET_KEY should have {LEAST_KEY_CHARACTERS} random characters or more.")
