"""Has a file read by a process of its own, so that no file can take more than its share or stall a reply."""

import contextlib
import json
import subprocess
import threading
from collections.abc import Iterator
from typing import IO
from uuid import UUID
from weakref import WeakValueDictionary

from conversations.attachments import limits
from extraction import limits as reading_limits
from extraction import refusals
from extraction.content import Content
from plumbing import child
from plumbing.confine import Ending, Limits
from plumbing.errors import Unavailable

NICENESS = 3  # behind live replies, but not so far that a busy machine uses up the time limit

_readers = threading.Semaphore(limits.READERS)
_turns: WeakValueDictionary[UUID, threading.Semaphore] = WeakValueDictionary()
_turns_lock = threading.Lock()


def read(file: IO[bytes], user: UUID) -> Content:
    """Blocks its thread. The file must be one on disk."""
    return _ask(file, user)


def copy_image(file: IO[bytes], user: UUID) -> Content:
    """Like `read`, but the picture is the whole image in its own format, without metadata."""
    return _ask(file, user, "image_copy")


def copy_document(file: IO[bytes], user: UUID) -> bytes:
    """The PDF, DOCX or XLSX file without the metadata of its photos."""
    return _ask(file, user, "document_copy").picture


def _ask(file: IO[bytes], user: UUID, reader: str = "") -> Content:
    file.seek(0)
    with _turns_lock:
        turn = _turns.setdefault(user, threading.Semaphore())
    with _holding(turn), _holding(_readers):
        header, _, picture = _run(file, reader).partition(b"\n")
    answer = json.loads(header)
    if "code" in answer:
        raise refusals.FileRefused(**answer)
    return Content(**answer, picture=picture)


@contextlib.contextmanager
def _holding(place: threading.Semaphore) -> Iterator[None]:
    if not place.acquire(timeout=limits.WAIT_SECONDS):
        raise Unavailable("busy", "The server is busy reading other files. Try again in a moment.")
    try:
        yield
    finally:
        place.release()


def _run(file: IO[bytes], reader: str) -> bytes:
    confined = Limits(
        Ending.ALARM,
        niceness=NICENESS,
        seconds=reading_limits.READ_SECONDS,
        memory_bytes=reading_limits.READ_MEMORY_BYTES,
        core_dump=False,
    )
    try:
        return child.read_output("extraction.process.main", reader, limits=confined, stdin=file)
    except subprocess.TimeoutExpired:
        raise refusals.too_slow() from None
    except subprocess.CalledProcessError as error:
        if error.returncode > 0:  # no fault of the file's, such as a library that is missing
            raise
        raise refusals.damaged() from None
