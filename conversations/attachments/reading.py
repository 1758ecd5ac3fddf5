"""Has a file read by a process of its own, so that no file can take more than its share or stall a reply."""

import contextlib
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Generator, Iterator
from typing import IO, TypeVar
from uuid import UUID
from weakref import WeakValueDictionary

import msgspec
from django.core.files.storage import default_storage

from conversations.attachments import limits
from conversations.models import Attachment
from extraction import layout, refusals
from extraction import limits as reading_limits
from extraction.answers import Copy, Reading, Recognised, Refusal, Request
from extraction.content import Block
from plumbing import child
from plumbing.confine import Ending, Limits
from plumbing.errors import Unavailable

Answer = TypeVar("Answer", Reading, Copy)

NICENESS = 3  # behind live replies, but not so far that a busy machine uses up the time limit
OCR_SECONDS = 150  # for reading the file again, and a turn at its scans

_readers = threading.Semaphore(limits.READERS)
_turns: WeakValueDictionary[UUID, threading.Semaphore] = WeakValueDictionary()
_turns_lock = threading.Lock()


@contextlib.contextmanager
def local_copy(attachment: Attachment) -> Iterator[IO[bytes]]:
    """A child needs a file on disk, and the storage may be elsewhere."""
    with default_storage.open(str(attachment.file.name)) as stored, tempfile.TemporaryFile() as file:
        shutil.copyfileobj(stored, file)
        yield file


def read(file: IO[bytes], user: UUID, request: Request) -> Reading:
    """Blocks its thread. The file must be one on disk."""
    return _ask(file, user, Reading, "read", msgspec.json.encode(request).decode())


def copy_image(file: IO[bytes], user: UUID) -> Copy:
    """The whole image in its own format, without metadata."""
    return _ask(file, user, Copy, "copy_image")


def copy_document(file: IO[bytes], user: UUID) -> Copy:
    """The document without the metadata of its photos."""
    return _ask(file, user, Copy, "copy_document")


def recognise(file: IO[bytes], request: Request, first: int) -> Generator[list[Block], None, None]:
    """The text of each scan from that one on. It ends early at a scan that breaks a limit or a library."""
    file.seek(0)
    confined = Limits(
        Ending.ALARM,
        seconds=OCR_SECONDS,
        memory_bytes=reading_limits.OCR_MEMORY_BYTES,
        core_dump=False,
    )
    arguments = msgspec.json.encode(request).decode(), str(first)
    lines = child.read_lines("extraction.process.recognise", *arguments, limits=confined, stdin=file)
    with contextlib.closing(lines):
        if not next(lines, None):
            raise RuntimeError("The process for OCR ended before it could read anything.")
        for line in lines:
            found = msgspec.json.decode(line, type=Recognised)
            yield list(layout.blocks_of(found.text, found.outline))


def _ask(file: IO[bytes], user: UUID, kind: type[Answer], function: str, *arguments: str) -> Answer:
    file.seek(0)
    with _turns_lock:
        turn = _turns.setdefault(user, threading.Semaphore())
    with _holding(turn), _holding(_readers):
        output = _run(file, function, *arguments)
    answer: Answer | Refusal = msgspec.msgpack.decode(output, type=kind | Refusal)
    if isinstance(answer, Refusal):
        raise refusals.FileRefused(answer.code, answer.message)
    return answer


@contextlib.contextmanager
def _holding(place: threading.Semaphore) -> Iterator[None]:
    if not place.acquire(timeout=limits.WAIT_SECONDS):
        raise Unavailable("busy", "The server is busy reading other files. Try again in a moment.")
    try:
        yield
    finally:
        place.release()


def _run(file: IO[bytes], function: str, *arguments: str) -> bytes:
    confined = Limits(
        Ending.ALARM,
        niceness=NICENESS,
        seconds=reading_limits.READ_SECONDS,
        memory_bytes=reading_limits.READ_MEMORY_BYTES,
        core_dump=False,
    )
    try:
        return child.read_output(f"extraction.process.{function}", *arguments, limits=confined, stdin=file)
    except subprocess.TimeoutExpired:
        raise refusals.too_slow() from None
    except subprocess.CalledProcessError as error:
        if error.returncode > 0:  # no fault of the file's, such as a library that is missing
            raise
        raise refusals.damaged() from None
