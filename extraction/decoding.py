"""Bytes to text. chardet decides, among Unicode and the code pages of the user's languages."""

import codecs
from collections.abc import Sequence
from typing import NamedTuple

from extraction.encodings import code_pages, named

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# chardet would take a terminal's colours, and the end mark of DOS, for binary data.
HARMLESS_CONTROLS = bytes.maketrans(b"\x1a\x1b", b"  ")
OUR_NAMES = {"big5hkscs": "cp950", "ascii": "utf-8"}


class Decoded(NamedTuple):
    text: str  # every line ends in a line feed alone, and NULs are left out
    encoding: str  # one of `CHOICES`, or "" if there is nothing for the user to check


def decode(
    data: bytes, languages: Sequence[str] = (), picked: str = "", declared: str = ""
) -> Decoded | None:
    """None if it is not text. `declared` is the charset that a page or an e-mail names for itself."""
    import chardet  # which is slow to load

    pages = code_pages(languages)
    found = chardet.detect(
        data.translate(HARMLESS_CONTROLS),
        max_bytes=len(data) + 1,
        include_encodings=["ascii", *UNICODE, *pages],
        no_match_encoding=pages[0],
        compat_names=False,
    )["encoding"]
    if found is None:
        return None
    # A program that saves a page again as Unicode often leaves its old charset in it.
    encoding = picked or (found if found in UNICODE else named(declared) or OUR_NAMES.get(found, found))
    text = data.decode(encoding, "euro_or_replace")
    is_certain = not picked and (found in UNICODE or text.isascii())
    return Decoded(_tidied(text), "" if is_certain else encoding)


def _tidied(text: str) -> str:
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def _euro_or_replace(error: UnicodeError) -> tuple[str, int]:
    """Chinese Windows writes € as the byte 80, which Python's codec lacks."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding == "gb18030" and error.object[error.start] == 0x80:
        return "€", error.start + 1
    return "\ufffd", error.end


codecs.register_error("euro_or_replace", _euro_or_replace)
