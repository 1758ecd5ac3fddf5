"""Events come out as they went in, and where the bytes are cut changes nothing, however damaged they are."""

import codecs
import contextlib

from providers.base import ProviderError
from providers.sse import Payloads
from tests.fuzz import mutations

LINES = [b"", b" ", b"{}", b"[DONE]", b"data: 1", b" :", "é\u2028😀".encode(), b"\xff\x00", codecs.BOM_UTF8]
NOISE = [b": ping", b"event: data", b"id: 7", b"retry: 5", b"database: 1"]
FIELDS = [b"data:", b"data: :", b"data", b"error: {", b"<", b"\t"]


def target():
    return contextlib.nullcontext(_check)


def _check(dice):
    events = [dice.choices(LINES, k=dice.randint(1, 3)) for _ in range(dice.randrange(5))]
    data = dice.choice([b"", codecs.BOM_UTF8]) + dice.choice([b"", b"\n", b" \r\n"]) + _written(events, dice)
    assert _read(mutations.chunks_of(data, dice)) == [b"\n".join(lines) for lines in events]

    data = mutations.damaged(data, dice, mutations.ODD_BYTES + FIELDS)
    assert _read(mutations.chunks_of(data, dice)) == _read([data]), data


def _written(events, dice):
    lines = []
    for event in events:
        for line in event:
            lines += dice.choices(NOISE, k=dice.randrange(2))
            lines.append((b"data: " if line.startswith(b" ") or dice.one_in(2) else b"data:") + line)
        lines.append(b"")
    return dice.choice([b"\n", b"\r\n", b"\r"]).join(lines + [b""] * dice.randrange(3))


def _read(chunks):
    payloads = Payloads()
    try:
        return [payload for chunk in chunks for payload in payloads.feed(chunk)] + payloads.close()
    except ProviderError as refusal:
        return refusal.message
