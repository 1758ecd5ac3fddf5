"""A result as a `ToolRun` holds it: the bytes of its files are in the storage, and it has their parts."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec
import structlog

from assistant.tools.results import LocatedCitation, Result
from conversations.attachments import limits, names, reply_files
from conversations.models import Message
from plumbing import database
from plumbing.errors import DomainError
from plumbing.text import clean
from streams.fold import Part

logger = structlog.get_logger(__name__)

# Reading and storing a file can take many seconds, which the threads for queries cannot spare.
_file_threads = database.Threads("files", 4)


@dataclass(frozen=True, kw_only=True)
class StoredResult(Result):
    file_parts: tuple[Part, ...] = ()


async def store_files(reply: Message, result: Result) -> StoredResult:
    """A file that cannot be kept does not fail a call that has had its effect. The text says so instead."""
    parts, notes = [], []
    for file in result.files[: limits.FILES_PER_CALL]:
        name = names.tidy(clean(file.name))[-limits.NAME_CHARACTERS :]
        try:
            parts.append(await _file_threads.run_with_retry(reply_files.add_file, reply, name, file.content))
        except DomainError as error:
            notes.append(f'[The file "{name}" was not kept. {error.message}]')
        except Exception:  # such as a temporary folder that is full
            logger.exception("file_not_stored", reply=str(reply.pk))
            notes.append(f'[The file "{name}" was not kept. The server could not store it.]')
    if len(result.files) > limits.FILES_PER_CALL:
        notes.append(f"[Only the first {limits.FILES_PER_CALL} of {len(result.files):,} files were kept.]")
    text = "\n\n".join([result.text, *notes])
    return StoredResult(text, failed=result.failed, sources=result.sources, file_parts=tuple(parts))


def to_json(result: StoredResult) -> dict[str, Any]:
    stored: dict[str, Any] = clean(msgspec.to_builtins(result))
    del stored["files"]
    if not result.file_parts:
        del stored["file_parts"]
    return stored


def from_json(stored: dict[str, Any]) -> StoredResult:
    sources = msgspec.convert(stored.get("sources", ()), tuple[LocatedCitation, ...])
    return replace(msgspec.convert(stored, StoredResult), sources=sources)
