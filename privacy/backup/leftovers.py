"""Files that were stored after a backup have no row once it is restored, so no erasure would find them."""

import contextlib
from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.db import DatabaseError
from django.db.models import Model

from conversations.models import Attachment
from plumbing.privacy_registry import registry
from privacy.move.files import StoredFile, files_of


def named_files() -> set[StoredFile]:
    """As far as the database can be read."""
    named: set[StoredFile] = set()
    for model in registry:
        with contextlib.suppress(DatabaseError):
            named.update(_files(model))
    return named


def delete_unnamed(before: set[StoredFile]) -> None:
    """It also lists the uploads, in case the old database was lost. Jobs list exports and imports."""
    kept = {file.name for model in registry for file in _files(model)}
    for file in before:
        if file.name not in kept:
            file.storage.delete(file.name)
    folder = Attachment.file.field.generate_filename(Attachment(), "").partition("/")[0]
    with contextlib.suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            if f"{folder}/{name}" not in kept and f"{folder}/{name.partition('.')[0]}" not in kept:
                default_storage.delete(f"{folder}/{name}")


def _files(model: type[Model]) -> Iterator[StoredFile]:
    return files_of(model, [field.name for field in model._meta.concrete_fields])
