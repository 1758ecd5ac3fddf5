"""What Base64 looks like in a text: on one line or wrapped, and escaped for JSON, XML or a URL."""

import re

from plumbing.patterns import run_of

DIGIT = r"(?:[A-Za-z0-9+/]|\\/|%2[BFbf]|&#(?:43|47|x2[BFbf]);)"
DIGITS = run_of(r"[A-Za-z0-9+/]++", DIGIT)
BREAK = r"""(?:\\n",\s*+"|\s++|\\[rn]|&#(?:1[03]|x[ADad]);|%0[AD]){1,4}"""
LINE = rf"{DIGIT}{{20,4096}}+(?!{DIGIT})"  # a longer one is a whole file
LAST_LINE = rf"{DIGIT}{{1,19}}+(?![\w:-])"  # and not the name of the next field
WRAPPED = rf"{LINE}{BREAK}{LINE}{run_of(BREAK + LINE)}(?:{BREAK}{LAST_LINE})?"
START = r"(?<![A-Za-z0-9+/])(?=[A-Za-z0-9+/\\%&#;]{20})"  # a quick test, which nearly all text fails
BASE64_RUN = re.compile(rf"{START}(?:{WRAPPED}|{DIGIT}{{100}}{DIGITS})(?:=|%3D){{0,2}}".encode())


def without_base64(text: str) -> str:
    """For a text that stands in for its file, and may quote a photo from it."""
    return BASE64_RUN.sub(b"[Encoded data]", text.encode()).decode()
