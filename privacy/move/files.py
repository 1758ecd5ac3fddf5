"""The files that rows name, from one storage to another."""

import contextlib
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import Storage
from django.core.files.utils import validate_file_name
from django.db import transaction
from django.db.models import FileField, Model

from privacy.errors import PrivacyError
from privacy.move.archive import Damaged, Reader, Writer, checksum


@dataclass(frozen=True)
class StoredFile:
    field: FileField
    name: str

    @property
    def storage(self) -> Storage:
        return self.field.storage

    @property
    def entry(self) -> str:
        """Not its own name, which unpacking and zipping again might respell."""
        digest = hashlib.sha256(self.name.encode()).hexdigest()
        return f"files/{self.field.model._meta.label_lower}.{self.field.name}/{digest}"


def files_of(model: type[Model], columns: list[str]) -> Iterator[StoredFile]:
    for field in model._meta.concrete_fields:
        if isinstance(field, FileField) and field.name in columns:
            names = model._base_manager.order_by().values_list(field.name, flat=True).distinct()
            yield from (StoredFile(field, name) for name in names if name)


def pack(file: StoredFile, archive: Writer) -> bool:
    """False if it is not there: storage has no snapshot, so it may have been deleted since."""
    try:
        content = file.storage.open(file.name)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise PrivacyError(f"The stored file {file.name!r} cannot be read: {error.strerror}.") from None
    with content:
        archive.add(file.entry, content.chunks())
    return True


def unpack(
    files: Iterable[StoredFile], archive: Reader, undo: contextlib.ExitStack, *, overwrite: bool
) -> None:
    """With `overwrite`, a stored file that differs is taken for damaged, and replaced after the commit."""
    for file in files:
        try:
            validate_file_name(file.name, allow_relative_path=True)
            if file.entry in archive.manifest.checksums:
                _store(file, archive, undo, overwrite=overwrite)
        except (SuspiciousFileOperation, ValueError):
            raise Damaged(f"{file.name!r} is not a safe name for a file") from None
        except OSError as error:
            raise PrivacyError(f"The file {file.name!r} cannot be stored: {error.strerror}.") from None


def _store(file: StoredFile, archive: Reader, undo: contextlib.ExitStack, *, overwrite: bool) -> None:
    if file.storage.exists(file.name):  # both installations may use one bucket
        with file.storage.open(file.name) as existing:
            if checksum(existing) == archive.manifest.checksums[file.entry]:
                return
        if not overwrite:
            raise PrivacyError(f"The storage holds another file named {file.name!r}: move it away first.")
        transaction.on_commit(lambda: _replace(file, archive))
        return
    undo.callback(file.storage.delete, file.name)
    with archive.open(file.entry) as content:
        name = file.storage.save(file.name, File(content))
    if name != file.name:
        undo.callback(file.storage.delete, name)
        raise PrivacyError(f"The storage cannot keep a file under the name {file.name!r}.")


def _replace(file: StoredFile, archive: Reader) -> None:
    file.storage.delete(file.name)
    with archive.open(file.entry) as content:
        file.storage.save(file.name, File(content))
