"""What Base64 looks like in a text: on one line or wrapped, and escaped for JSON, XML or a URL."""

import base64
import html
import re
from urllib.parse import unquote

from plumbing.patterns import run_of

DIGIT = r"(?:[A-Za-z0-9+/]|\\/|%2[BFbf]|&#(?:43|47|x2[BFbf]);)"
DIGITS = run_of(r"[A-Za-z0-9+/]++", DIGIT)
BREAK = r"""(?:\\n",\s*+"|\s++|\\[rn]|&#(?:1[03]|x[ADad]);|%0[AD]){1,4}"""
LINE = rf"{DIGIT}{{20,4096}}+(?!{DIGIT})"  # a longer one is a whole file
LAST_LINE = rf"{DIGIT}{{1,19}}+(?![\w:-])"  # and not the name of the next field
WRAPPED = rf"{LINE}{BREAK}{LINE}{run_of(BREAK + LINE)}(?:{BREAK}{LAST_LINE})?"
START = r"(?<![A-Za-z0-9+/])(?=[A-Za-z0-9+/\\%&#;]{20})"  # a quick test, which nearly all text fails
BASE64_RUN = re.compile(rf"{START}(?:{WRAPPED}|{DIGIT}{{100}}{DIGITS})(?:=|%3D){{0,2}}".encode())
# What stands before a run that is surely a file: in a data URL, flat OpenDocument, or Word's XML.
DECLARATION = re.compile(rb"(;base64,|:(binary-data|binaryData|binData)\b[^<>]*>)\s*\Z")
# Any other run may be a key or a hash, so it counts as a file only if it starts like one that holds pictures.
FILE_START = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|RIFF|II\*\0|MM\0\*|....(ftyp|jP  )|\x1aE\xdf\xa3"  # photos and films
    rb"|%PDF|<svg|<\?xml|{\\rtf|\xd0\xcf\x11\xe0|.{40} EMF|\x01\0\x09\0\0\x03"  # documents and drawings
    rb"|PK\x03\x04|\x1f\x8b\x08|7z\xbc\xaf|Rar!|BZh\d1|\xfd7zXZ",  # archives
    re.DOTALL,
)
HEX_PHOTO = re.compile(rb"(?i)(?<![0-9a-f])(?:ffd8ff|89504e47)[0-9a-f]{256,}+")  # as databases export one
STAND_IN = b"[An encoded file]"


def digits_of(run: re.Match[bytes]) -> str:
    return re.sub(r"\\[rn]|[^A-Za-z0-9+/]", "", unquote(html.unescape(run[0].decode())))


def decoded(digits: str) -> bytes:
    whole = digits[:-1] if len(digits) % 4 == 1 else digits
    return base64.b64decode(whole + "=" * (-len(whole) % 4))


def is_file(run: re.Match[bytes], content: bytes) -> bool:
    return bool(
        FILE_START.match(content) or DECLARATION.search(run.string[max(run.start() - 200, 0) : run.start()])
    )


def without_encoded_files(text: str) -> str:
    """For a text that stands in for its file, and may quote a photo from it."""

    def shown(run: re.Match[bytes]) -> bytes:
        return STAND_IN if is_file(run, decoded(digits_of(run))) else run[0]

    return BASE64_RUN.sub(shown, HEX_PHOTO.sub(STAND_IN, text.encode())).decode()
