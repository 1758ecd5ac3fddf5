"""What passes between the server and the child process that reads a file."""

import msgspec

from extraction.content import Omission
from extraction.layout import Section


class Request(msgspec.Struct, frozen=True):
    name: str = ""
    languages: tuple[str, ...] = ()
    encoding: str = ""


class Reading(msgspec.Struct, tag=True):
    media_type: str
    text: str = ""
    outline: list[Section] = []
    left_out: dict[Omission, int] = {}
    encoding: str = ""
    pictures: list[bytes] = []


class Recognised(msgspec.Struct):
    """What OCR found in one scan."""

    text: str
    outline: list[Section]


class Copy(msgspec.Struct, tag=True):
    data: bytes
    media_type: str = ""  # if it is not the file's own


class Refusal(msgspec.Struct, tag=True):
    code: str
    message: str
