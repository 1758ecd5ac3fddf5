"""Usage as CSV, one row to a call."""

import codecs
import csv
import io
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from django.db.models import Q

from assistant.metering.reports import SHOWN_USER, Period, exact
from plumbing.database import reads

PAGE_ROWS = 1000
TEXTS = ("purpose", "provider", "host", "model")
COUNTS = ("input_tokens", "output_tokens", "estimated")
CACHED = ("cache_read_tokens", "cache_write_tokens")
HEADER = ("time_utc", "user", *TEXTS, *COUNTS, "cost", "currency", *CACHED)
# Some spreadsheets split cells at a semicolon or a tab, and read the full-width signs as the plain ones.
FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")

Call = dict[str, Any]


async def chunks(period: Period, currency: str) -> AsyncIterator[bytes]:
    """Asynchronous, since under ASGI Django reads any other iterator into memory whole."""
    yield codecs.BOM_UTF8 + _encode([HEADER])  # without the mark, Excel guesses another encoding
    last = None
    while calls := await reads.run(_page, period, last):
        yield _encode(_row(call, currency) for call in calls)
        last = calls[-1]


def _page(period: Period, after: Call | None) -> list[Call]:
    calls = period.calls().order_by("created_at", "id")
    if after:
        moment = after["created_at"]
        calls = calls.filter(Q(created_at__gt=moment) | Q(id__gt=after["id"]), created_at__gte=moment)
    return list(
        calls.values("id", "created_at", *TEXTS, *COUNTS, *CACHED, "cost", name=SHOWN_USER)[:PAGE_ROWS]
    )


def _row(call: Call, currency: str) -> Sequence[object]:
    return (
        f"{call['created_at']:%Y-%m-%d %H:%M:%S}",
        *(_inert(call[column]) for column in ("name", *TEXTS)),
        *(int(call[column]) for column in COUNTS),
        exact(call["cost"]),
        _inert(currency),
        *(call[column] for column in CACHED),
    )


def _inert(text: str) -> str:
    return FORMULA_START.sub("'", text)


def _encode(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()
