"""Reads the file on standard input. Answers with a line of JSON, and after it the picture if there is one."""

import contextlib
import json
import os
import signal
import sys

from conversations.attachments import limits, refusals
from conversations.attachments.readers.content import Content
from conversations.attachments.readers.kinds import reader_for
from streams.text import clean_text


def main() -> None:
    _confine()
    try:
        content = _read(sys.stdin.buffer.read())
    except refusals.Refused as refusal:
        answer, picture = refusal.as_json(), b""
    else:
        answer, picture = (
            {"media_type": content.media_type, "text": clean_text(content.text)},
            content.picture,
        )
    sys.stdout.buffer.write(json.dumps(answer).encode() + b"\n" + picture)


def _confine() -> None:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, threads and all
    if sys.platform != "win32":
        import resource

        os.nice(10)
        signal.alarm(2 * limits.READ_SECONDS)  # in case the server is no longer there to end us
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (limits.READ_MEMORY_BYTES, limits.READ_MEMORY_BYTES))


def _read(data: bytes) -> Content:
    try:
        content = reader_for(data)(data)
    except (refusals.Refused, ImportError):
        raise
    except MemoryError:
        raise refusals.too_much_memory() from None
    except Exception:  # on a broken file these libraries raise anything at all
        raise refusals.damaged() from None
    if not (content.text.strip() or content.picture):
        raise refusals.empty()
    return content


if __name__ == "__main__":
    main()
