"""Writes finished replies with a frame and a row for each token, the worst case. It runs inside Django."""

import itertools
import re
import secrets
from pathlib import Path
from uuid import UUID

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from accounts.models import User
from streams.batch import Batch, encode
from streams.log.ending import Ending, end
from streams.log.housekeeping import compact_logs
from streams.models import FrameBatch
from tests.streams.engine import open_stream

DOCS = Path(__file__).parents[2] / "docs"
TOKEN = re.compile(r"[^\w\n]?\w{1,12}| ?[^\w\s]+\n*|\s+")  # about four bytes each, as a model's are


def tokens(count: int) -> list[str]:
    """Of our own documentation: Markdown with prose, tables and code, as in a long reply."""
    text = "\n".join(page.read_text() for page in sorted(DOCS.glob("*.md")))
    return list(itertools.islice(itertools.cycle(TOKEN.findall(text)), count))


@transaction.atomic
def write(pieces: list[str]) -> UUID:
    stream = open_stream(User.objects.get(username="user0"))
    part = {"id": secrets.token_hex(5)}
    deltas = ({"type": "text-delta", **part, "delta": piece} for piece in pieces)
    frames = enumerate([{"type": "text-start", **part}, *deltas])
    FrameBatch.objects.bulk_create(
        FrameBatch.holding(stream, Batch(seq, 1, encode(frame))) for seq, frame in frames
    )
    end(stream, Ending.complete({}))
    return stream


def for_joining(frames: int, tries: int) -> dict[str, list[str]]:
    compacted = [str(write(tokens(frames))) for _ in range(tries)]
    compact_logs()
    return {"compacted": compacted, "raw": [str(write(tokens(frames))) for _ in range(tries)]}


def sizes(count: int) -> dict[str, int]:
    rows = FrameBatch.objects.filter(session_id=write(pieces := tokens(count)))
    raw = rows.aggregate(size=Sum(Length("data")))["size"]
    compact_logs()
    compacted = rows.aggregate(size=Sum(Length("data")))["size"]
    return {"text": len("".join(pieces).encode()), "raw": raw, "compacted": compacted, "rows": rows.count()}
