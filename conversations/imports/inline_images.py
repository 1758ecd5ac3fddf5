"""Takes long data URLs out of a JSON file as it is read, so that images make no conversation too large.

The Base64 goes to a file on disk, and its offset and length there take its place in the URL.
"""

import json
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from plumbing.patterns import run_of

# Only a whole `url` field or a Markdown image. Elsewhere, as in a style sheet, it is part of someone's text.
_START = re.compile(
    rb'(?:"url"\s{0,9}:\s{0,9}"|!\[[^]"\\]{0,200}]\()data:[\w/\\+.-]{1,100};base64,(?=[\w+/\\]{1000})'
)
_BASE64 = re.compile(run_of("[A-Za-z0-9+/=]++", r"\\[/nr]", r"\\u00(?:2[bBfF]|3[dD])").encode())
_LOOKAHEAD = 2000  # more than `_START` can take

# Or someone could write a place into their chat, and get others' images from an export of everyone's.
_MARK = secrets.token_hex(8)

PLACE = re.compile(rf"{_MARK}:(\d+):(\d+)")
IN_MARKDOWN = re.compile(
    rf"!\[(?P<description>[^]]{{0,200}})]\((?P<address>data:[\w/+.-]{{1,100}};base64,{PLACE.pattern})\)?"
)


Keep = Callable[[bytes], int]  # appends to the file on disk, and returns how long that now is


def set_aside(chunks: Iterable[bytes], keep: Keep) -> Iterator[bytes]:
    pending, start = b"", None  # `start` is set while it is within an image
    for chunk in chain(filter(None, chunks), [b""]):
        pending += chunk
        held_back = _LOOKAHEAD if chunk else 0
        while len(pending) > held_back:
            if start is None:
                found = _START.search(pending) if b";base64," in pending else None
                end = found.end() if found else len(pending) - held_back
                yield pending[:end]
                start = keep(b"") if found else None
            elif (found := _BASE64.match(pending)) and (end := found.end()):
                keep(_unescaped(pending[:end]))
            else:
                yield f"{_MARK}:{start}:{keep(b'') - start}".encode()
                start, end = None, 0
            pending = pending[end:]


def _unescaped(base64: bytes) -> bytes:
    """Some programs escape `/`, `+` or `=` in JSON, and some break Base64 into lines."""
    return "".join(json.loads(b'"%b"' % base64).split()).encode()
