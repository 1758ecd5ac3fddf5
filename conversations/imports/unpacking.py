"""Finds the JSON files in what was handed in: a ZIP, or one of them alone."""

import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, cast

from conversations.imports import limits
from conversations.imports.summary import ImportRefused, Reason, Skipped

CHUNK_BYTES = 2**18
# macOS's shadow files, and what was attached to messages in Steadychat or ChatGPT.
IGNORED = re.compile(r"(^|[/\\])(__MACOSX[/\\]|\._|files[/\\][0-9a-f-]{36}-|file[-_][A-Za-z0-9]{20})")
# RuntimeError is how zipfile asks for a password. It seeks to any offset that a header names.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError, OSError)
# zipfile puts no bound on what one read of the other methods unpacks to.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Unreadable(Exception):
    pass


class Unusual(ImportRefused):
    """Inside another archive, it is likely someone's attachment, and only skipped."""

    def __init__(self, code: str, trouble: str) -> None:
        super().__init__(code, f"This ZIP file {trouble}. Unpack it, and import the JSON inside.")


@dataclass
class Document:
    name: str
    chunks: Iterator[bytes]  # may raise Unreadable


class Unpacker:
    def __init__(self, on_progress: Callable[[float], None]) -> None:
        self._on_progress = on_progress
        self._done = 0.0
        self._unpacked = 0

    def documents(self, file: IO[bytes]) -> Iterator[Document | Skipped]:
        is_zip = file.read(2) == b"PK"
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if not is_zip:
            yield Document("", self._counted(_chunks(file), 1 / (size or 1)))
            return
        try:
            yield from self._in_archive(file, 1, depth=1)
        except Unreadable:
            raise ImportRefused(
                "damaged", "This ZIP file is damaged or incomplete. Download the export again."
            ) from None

    def _in_archive(self, file: IO[bytes], share: float, depth: int) -> Iterator[Document | Skipped]:
        """`share` is how much of the whole progress this archive stands for."""
        archive = open_archive(file)
        entries = sorted(filter(may_hold_chats, archive.infolist()), key=lambda entry: entry.filename)
        if any(entry.compress_type not in METHODS for entry in entries):
            raise Unusual("unsupported", "uses an unusual compression")
        per_byte = share / (self._allow(entries) or 1)
        for entry in entries:
            if entry.filename.lower().endswith(".json"):
                yield Document(entry.filename, self._entry(archive, entry, per_byte))
            elif depth == limits.ARCHIVE_DEPTH:
                yield Skipped(entry.filename, Reason.DEEP)
            else:
                yield from self._in_inner_archive(archive, entry, per_byte * entry.file_size, depth + 1)

    def _in_inner_archive(
        self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, share: float, depth: int
    ) -> Iterator[Document | Skipped]:
        try:
            with tempfile.TemporaryFile() as inner:
                inner.writelines(self._entry(archive, entry, 0))
                yield from self._in_archive(inner, share, depth)
        except (Unreadable, Unusual):
            yield Skipped(entry.filename, Reason.UNREADABLE)

    def _allow(self, entries: list[zipfile.ZipInfo]) -> int:
        """The declared sizes can be trusted, since zipfile reads no further."""
        self._unpacked += (size := sum(entry.file_size for entry in entries))
        if self._unpacked > limits.UNPACKED_BYTES:
            most = limits.UNPACKED_BYTES // limits.GIB
            raise ImportRefused(
                "too_large", f"This ZIP file unpacks to more than {most} GiB. Import its files one by one."
            )
        return size

    def _entry(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, per_byte: float) -> Iterator[bytes]:
        return self._counted(unpacked(archive, entry), per_byte)

    def _counted(self, chunks: Iterator[bytes], per_byte: float) -> Iterator[bytes]:
        for chunk in chunks:
            yield chunk
            self._done += len(chunk) * per_byte
            self._on_progress(self._done)


def open_archive(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(cast(IO[bytes], _BoundedReads(file)))
    except ZIP_ERRORS:
        raise Unreadable from None


def unpacked(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.compress_type not in METHODS:
        raise Unreadable
    try:
        with archive.open(entry) as file:
            yield from _chunks(file)
    except ZIP_ERRORS:
        raise Unreadable from None


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK_BYTES), b"")


def may_hold_chats(entry: zipfile.ZipInfo) -> bool:
    return entry.filename.lower().endswith((".json", ".zip")) and not IGNORED.search(entry.filename)


class _BoundedReads:
    """zipfile takes an archive's whole list of files in one read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > limits.DIRECTORY_BYTES:
            raise Unusual("too_large", "holds too many files")
        return self._file.read(size)
