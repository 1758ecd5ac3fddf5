"""Why a file cannot be attached, in words that say what to do about it."""

import contextlib
from collections.abc import Iterator

from extraction import limits
from plumbing.errors import DomainError


class FileRefused(DomainError):
    pass


@contextlib.contextmanager
def for_any_failure() -> Iterator[None]:
    try:
        yield
    except (FileRefused, ImportError):
        raise
    except MemoryError:
        raise too_much_memory() from None
    except Exception:  # on a broken file these libraries raise anything at all
        raise damaged() from None


def too_large(reason: str) -> FileRefused:
    return FileRefused("too_large", f"This file is too large: {reason}.")


def too_much_text() -> FileRefused:
    return too_large(f"it holds more than {limits.TEXT_CHARACTERS:,} characters of text. Attach a part of it")


def unpacks_to_too_much() -> FileRefused:
    return too_large(f"it unpacks to more than {limits.UNPACKED_BYTES // limits.MIB} MiB")


def too_much_memory() -> FileRefused:
    return too_large(f"reading it takes more than {limits.READ_MEMORY_BYTES // limits.MIB} MiB of memory")


def too_slow() -> FileRefused:
    return FileRefused(
        "too_slow", f"This file took more than {limits.READ_SECONDS} seconds to read. Attach a part of it."
    )


def empty() -> FileRefused:
    return FileRefused("empty", "This file is empty.")


def scanned() -> FileRefused:
    return FileRefused(
        "no_text",
        "This file has no text, only pictures, and text recognition (OCR) is not installed on this server. "
        "Tell an administrator, or attach its pages as images.",
    )


def encrypted() -> FileRefused:
    return FileRefused(
        "encrypted", "This file is encrypted. Save a copy without a password, and attach that."
    )


def unsearchable() -> FileRefused:
    return FileRefused("unsupported", "This file could hold a photo whose metadata cannot be removed.")


def damaged() -> FileRefused:
    return FileRefused("damaged", "This file is damaged or incomplete. Save or download it again.")


def unsupported(advice: str = "Attach a document, slides, a spreadsheet, an image or text.") -> FileRefused:
    return FileRefused("unsupported", f"This kind of file is not supported. {advice}")
