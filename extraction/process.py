"""Reads the file on standard input. Answers with a line of JSON, and after it the picture if there is one."""

import json
import sys

from extraction import refusals
from extraction.kinds import read
from plumbing.text import clean_text


def main(reader: str) -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, threads and all
    try:
        content = read(sys.stdin.buffer.read(), reader)
    except refusals.FileRefused as refusal:
        answer, picture = refusal.as_json(), b""
    else:
        answer, picture = (
            {"media_type": content.media_type, "text": clean_text(content.text)},
            content.picture,
        )
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n" + picture)
