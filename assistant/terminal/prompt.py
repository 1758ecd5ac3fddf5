"""The prompt: the arguments, and then standard input."""

import os
import select
import sys

from django.core.management import CommandError

from conversations.models import MESSAGE_BYTES
from extraction.decoding import decode
from plumbing.text import clean_text

STDIN = "-"
PATIENCE_SECONDS = 3
MOST_INPUT_BYTES = 4 * MESSAGE_BYTES + 4  # the longest message in UTF-32, with its mark
TOO_LONG = f"A prompt can be at most {MESSAGE_BYTES // 2**20} MiB long."


def read_prompt(arguments: list[str]) -> str:
    given = _text(os.fsencode(" ".join(word for word in arguments if word != STDIN)))
    piped = _read_input() if STDIN in arguments or not arguments or _is_piped() else ""
    prompt = "\n\n".join(text.strip("\n") for text in (given, piped) if text.strip())
    if not prompt:
        raise CommandError("The prompt is empty: give it as an argument, or on standard input.")
    if len(prompt.encode()) > MESSAGE_BYTES:
        raise CommandError(TOO_LONG)
    return prompt


def _is_piped() -> bool:
    """A script may hand down a pipe that nobody ever writes to, so the wait is short."""
    if sys.stdin is None or sys.stdin.isatty():
        return False
    if select.select([sys.stdin], [], [], PATIENCE_SECONDS)[0]:
        return True
    print(f"Standard input is silent, so it is left out. Add {STDIN} to wait for it.", file=sys.stderr)
    return False


def _read_input() -> str:
    if sys.stdin is None:
        return ""
    if sys.stdin.isatty():
        print("Type the prompt, and end it with Ctrl-D.", file=sys.stderr)
    if len(data := sys.stdin.buffer.read(MOST_INPUT_BYTES + 1)) > MOST_INPUT_BYTES:
        raise CommandError(TOO_LONG)
    return _text(data)


def _text(data: bytes) -> str:
    if (decoded := decode(data)) is None:
        raise CommandError("The prompt is not text.")
    return clean_text(decoded.text)
