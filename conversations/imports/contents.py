"""Finds what an export holds of a file that a message names. It looks nowhere else: at no URL and no row."""

import base64
import binascii
import contextlib
import io
import sqlite3
import tempfile
from collections.abc import Iterator
from functools import cached_property
from typing import IO
from urllib.parse import unquote_to_bytes

from conversations.attachments.limits import FILE_BYTES
from conversations.imports.chat import File
from conversations.imports.formats.fields import Record, text_at
from conversations.imports.inline_images import PLACE
from conversations.imports.packed_files import PackedFile, id_in, packed_files
from conversations.imports.summary import FileProblem
from conversations.imports.unpacking import CHUNK_BYTES, Unreadable, may_hold_chats, unpacked


class LeftOut(Exception):
    def __init__(self, problem: FileProblem) -> None:
        self.problem = problem


class Contents:
    """What it keeps on disk is in files without names, so a crash leaves nothing."""

    def __init__(self, export: IO[bytes] | None) -> None:
        """Without the `export`, nothing is taken from its ZIP."""
        self._export = export
        self._closing = contextlib.ExitStack()
        self._used: set[str] = set()

    def close(self) -> None:
        self._closing.close()

    @cached_property
    def _packed(self) -> dict[str, PackedFile]:
        return packed_files(self._export, self._closing) if self._export else {}

    @cached_property
    def _images(self) -> IO[bytes]:
        return self._closing.enter_context(tempfile.TemporaryFile())

    @cached_property
    def _rows(self) -> sqlite3.Connection:
        rows = self._closing.enter_context(contextlib.closing(sqlite3.connect("")))
        rows.execute("CREATE TABLE attachments (id PRIMARY KEY, file, text)")
        return rows

    def keep_image(self, data: bytes) -> int:
        return self._images.seek(0, io.SEEK_END) + self._images.write(data)

    def keep_row(self, row: Record) -> None:
        """An attachment in a personal export. An edit's copy has another's file, and a redacted one none."""
        text = "" if text_at(row, "media_type").startswith("image/") else text_at(row, "text")
        fields = (text_at(row, "id"), id_in(text_at(row, "file")), text)
        self._rows.execute("INSERT OR REPLACE INTO attachments VALUES (?, ?, ?)", fields)

    def resolve(self, file: File) -> File:
        """Gives it the id of its bytes and the text that its row has, if it has a row."""
        row = self._rows.execute("SELECT file, text FROM attachments WHERE id = ?", [file.address]).fetchone()
        return File(file.name, *row) if row else file

    def mark_used(self, file: File) -> None:
        if file.address in self._packed:
            self._used.add(file.address)

    def unused(self) -> Iterator[str]:
        """The names of the ZIP's files that were not marked."""
        for key, packed in self._packed.items():
            if key not in self._used and not may_hold_chats(packed.entry):
                yield packed.name or key

    def name_of(self, file: File) -> str:
        if packed := self._packed.get(file.address):
            return file.name or packed.name or file.address
        return file.name or ("image" if "/" in file.address else file.address) or "file"

    def has_bytes(self, file: File) -> bool:
        return file.address in self._packed or file.address.startswith("data:")

    def unpack(self, file: File, into: IO[bytes]) -> None:
        packed = self._packed.get(file.address)
        if packed and packed.entry.file_size > FILE_BYTES:
            raise LeftOut(FileProblem.LARGE)
        try:
            for chunk in unpacked(packed.archive, packed.entry) if packed else self._decoded(file.address):
                into.write(chunk)
                if into.tell() > FILE_BYTES:
                    raise LeftOut(FileProblem.LARGE)
        except (Unreadable, binascii.Error):
            raise LeftOut(FileProblem.DAMAGED) from None
        if not into.tell():
            raise LeftOut(FileProblem.DAMAGED)

    def _decoded(self, url: str) -> Iterator[bytes]:
        header, _, data = url.partition(",")
        if place := PLACE.fullmatch(data):
            start, length = map(int, place.groups())
            self._images.seek(start)
            while length and (chunk := self._images.read(min(length, CHUNK_BYTES))):
                length -= len(chunk)
                yield _from_base64(chunk)
        elif header.endswith(";base64"):
            yield _from_base64("".join(data.split()).encode())
        else:
            yield unquote_to_bytes(data)


def _from_base64(data: bytes) -> bytes:
    return base64.b64decode(data + b"=" * (-len(data) % 4), validate=True)
