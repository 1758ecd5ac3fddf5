"""The attached files in an export's ZIP, and in the ZIPs within it. Each has its id in its name."""

import contextlib
import re
import tempfile
import zipfile
from dataclasses import dataclass
from itertools import islice
from typing import IO

from conversations.imports import limits
from conversations.imports.unpacking import Unreadable, Unusual, may_hold_chats, open_archive, unpacked

# Steadychat has files/ID-NAME. ChatGPT has ID-NAME, ID.png or ID.dat, in any folder.
PATH = re.compile(
    r"(?:^|/)(?:files/(?P<ours>[0-9a-f-]{36})|(?P<theirs>file[-_][A-Za-z0-9]+))(?:-(?P<name>[^/]*)|[._][^/]*)?$"
)


@dataclass(frozen=True, slots=True)
class PackedFile:
    archive: zipfile.ZipFile
    entry: zipfile.ZipInfo
    name: str  # empty if its path has only its id


def id_in(path: str) -> str:
    found = PATH.search(path)
    return (found["ours"] or found["theirs"]) if found else ""


def packed_files(export: IO[bytes], closing: contextlib.ExitStack) -> dict[str, PackedFile]:
    """By id. `Unpacker` has checked the archives' sizes, and reports those that cannot be opened."""
    export.seek(0)
    if export.read(2) != b"PK":
        return {}
    outer = open_archive(export)
    files, listed = _files_in(outer), len(outer.infolist())
    inner = (
        each for each in outer.infolist() if may_hold_chats(each) and each.filename.lower().endswith(".zip")
    )
    for entry in islice(inner, limits.INNER_ARCHIVES):
        copy = closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - `closing` closes it
        with contextlib.suppress(Unreadable, Unusual):
            copy.writelines(unpacked(outer, entry))
            archive = open_archive(copy)
            if (listed := listed + len(archive.infolist())) > limits.LISTED_FILES:
                break
            files.update(_files_in(archive))
    return files


def _files_in(archive: zipfile.ZipFile) -> dict[str, PackedFile]:
    files = {}
    for entry in archive.infolist():
        if found := PATH.search(entry.filename.replace("\\", "/")):
            files[id_in(found[0])] = PackedFile(archive, entry, found["name"] or "")
    return files
