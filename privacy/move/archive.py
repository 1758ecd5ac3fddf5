"""The ZIP file and its manifest, as docs/formats.md describes them. It knows nothing of models."""

import contextlib
import hashlib
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import IO
from uuid import UUID

import msgspec

from privacy.errors import PrivacyError
from privacy.export import archive as user_export

FORMAT, VERSION = "steadychat-instance", 1
MANIFEST = "manifest.json"
JOURNAL = "journal/"
# The longest reply fits, with all of its text escaped. The manifest has the same limit.
LINE_BYTES = 512 * 2**20

# zipfile has no error of its own for most kinds of damage.
UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


class Kind(msgspec.Struct):
    """What every version of the manifest begins with."""

    format: str
    version: int


class Table(msgspec.Struct):
    model: str
    columns: list[str]
    rows: int

    @property
    def entry(self) -> str:
        return f"tables/{self.model}.jsonl"


class Manifest(Kind):
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: list[Table]
    erased_users: list[UUID]  # in an archive of release 0.1.0, they stand for the journal
    checksums: dict[str, str]


class Damaged(PrivacyError):
    def __init__(self, what: str) -> None:
        super().__init__(f"The archive is damaged ({what}): use another copy, or make it again.")


class Newer(PrivacyError):
    def __init__(self) -> None:
        super().__init__("The archive comes from a newer release: upgrade this installation first.")


def checksum(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(2**16):
        digest.update(chunk)
    return digest.hexdigest()


class Writer:
    def __init__(self, container: zipfile.ZipFile) -> None:
        self._container = container
        self.checksums: dict[str, str] = {}

    def add(self, entry: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._container.open(entry, "w", force_zip64=True) as output:
            for chunk in chunks:
                digest.update(chunk)
                output.write(chunk)
        self.checksums[entry] = digest.hexdigest()

    def finish(self, manifest: Manifest) -> None:
        self._container.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


class Reader:
    """An archive whose checksums hold. Its names are only looked up, and never used as paths."""

    def __init__(self, container: zipfile.ZipFile) -> None:
        self._container = container
        self._entries = _entries_beside_manifest(container)
        self.manifest = self._read_manifest()
        for entry, expected in self.manifest.checksums.items():
            self._verify(entry, expected)

    def open(self, entry: str) -> IO[bytes]:
        if entry not in self._entries or entry not in self.manifest.checksums:
            raise Damaged(f"{entry!r} is missing")
        return self._container.open(self._entries[entry])

    def lines(self, entry: str) -> Iterator[bytes]:
        with self.open(entry) as file:
            while line := file.readline(LINE_BYTES + 1):
                if len(line) > LINE_BYTES:
                    raise Damaged(f"{entry!r} has a line of more than {LINE_BYTES:,} bytes")
                yield line

    def _read_manifest(self) -> Manifest:
        try:
            with self._container.open(self._entries[MANIFEST]) as file:
                text = file.read(LINE_BYTES)
            _check_kind(text)
            return msgspec.json.decode(text, type=Manifest)
        except (*UNREADABLE, msgspec.DecodeError):
            raise Damaged("its manifest cannot be read") from None

    def _verify(self, entry: str, expected: str) -> None:
        with contextlib.suppress(*UNREADABLE), self.open(entry) as file:
            if checksum(file) == expected:
                return
        raise Damaged(f"{entry!r} does not match its checksum")


class PackedJournal:
    """The journal's files in an archive."""

    def __init__(self, archive: Reader) -> None:
        self._archive = archive

    def __str__(self) -> str:
        return "the archive"

    def names(self, start: str) -> list[str]:
        entries = self._archive.manifest.checksums
        return [
            entry.removeprefix(JOURNAL)
            for entry in entries
            if entry.startswith(JOURNAL) and entry > JOURNAL + start
        ]

    def read(self, name: str) -> bytes:
        with self._archive.open(JOURNAL + name) as file:
            return file.read()


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        container = zipfile.ZipFile(path)
    except OSError as error:
        raise PrivacyError(f"Cannot read {path}: {error.strerror}.") from None
    except UNREADABLE:
        raise PrivacyError(f"{path} is not a ZIP file, or only part of one.") from None
    with container:
        yield Reader(container)


def _entries_beside_manifest(container: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Someone may have unpacked the archive and zipped its folder, on any system."""
    entries = {entry.filename.replace("\\", "/"): entry for entry in container.infolist()}
    manifests = [name for name in entries if name.rpartition("/")[2] == MANIFEST]
    if len(manifests) != 1:
        raise _wrong_kind()
    folder = manifests[0].removesuffix(MANIFEST)
    return {name.removeprefix(folder): entry for name, entry in entries.items() if name.startswith(folder)}


def _check_kind(manifest: bytes) -> None:
    try:
        kind = msgspec.json.decode(manifest, type=Kind)
    except msgspec.ValidationError:
        raise _wrong_kind() from None
    if kind.format == user_export.FORMAT:
        raise PrivacyError(
            "This is one user's export, and not an archive from `backup` or `export_instance`."
        )
    if kind.format != FORMAT:
        raise _wrong_kind()
    if kind.version > VERSION:
        raise Newer


def _wrong_kind() -> PrivacyError:
    return PrivacyError("This is not an archive from `backup` or `export_instance`.")
