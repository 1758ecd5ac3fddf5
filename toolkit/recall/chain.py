"""One reply's rounds. Their fingerprints stay in memory, and only counts reach the log."""

import hashlib
import json
import time
from collections import Counter
from uuid import UUID

import structlog

from assistant.tools.base import Ending
from toolkit.recall.coverage import Coverage
from toolkit.recall.page import Page
from toolkit.recall.request import Request

logger = structlog.get_logger(__name__)

LOGGED_ROUNDS = 64
TOTALS = ("rounds", "lookups", "repeats", "empty_results", "bytes")


class Chain:
    def __init__(self, reply: UUID) -> None:
        self._stream = str(reply)
        self._fingerprints: set[bytes] = set()
        self._coverage = Coverage()
        self._totals: Counter[str] = Counter()
        self._started_at: float | None = None
        self._progress_step = 0
        self._stalled_steps: set[int] = set()

    @property
    def is_exhausted(self) -> bool:
        """By steps and not by rounds, since a model sees a warning only in its next step."""
        return sum(step > self._progress_step for step in self._stalled_steps) > 1

    def begin_round(self, request: Request) -> int:
        """Returns its number. It counts even if it is cut short."""
        self._started_at = self._started_at or time.monotonic()
        self._totals.update(rounds=1, lookups=int(request.is_lookup))
        return self._totals["rounds"]

    def end_round(self, number: int, request: Request, page: Page, step: int) -> bool:
        """Returns whether it was a repeat without progress."""
        same_arguments = self._seen("arguments", request.essence)
        same_result = self._seen("result", page.text)
        same_both = self._seen("both", request.essence, page.text)
        progress = sum(
            self._coverage.add(each.message.pk, each.offset, len(each.text)) for each in page.passages
        )
        # To try other words is not to repeat oneself, though every empty result reads the same.
        is_repeat = same_arguments or (same_result and bool(page.passages))
        size = sum(len(each.text.encode()) for each in page.passages)
        self._totals.update(repeats=int(is_repeat), empty_results=int(not page.passages), bytes=size)
        if number <= LOGGED_ROUNDS:
            logger.info(
                "recall_round",
                stream=self._stream,
                round=number,
                kind="lookup" if request.is_lookup else "search",
                same_arguments=same_arguments,
                same_result=same_result,
                same_both=same_both,
                progress=progress,
                bytes=size,
            )
        if progress:
            self._progress_step = step
        elif is_repeat:
            self._stalled_steps.add(step)
        return is_repeat and not progress

    def close(self, ending: Ending) -> None:
        if self._started_at:
            totals = {name: self._totals[name] for name in TOTALS}
            seconds = round(time.monotonic() - self._started_at, 3)
            logger.info("recall_chain", stream=self._stream, ending=ending, seconds=seconds, **totals)

    def _seen(self, *values: object) -> bool:
        fingerprint = hashlib.sha256(json.dumps(values).encode()).digest()
        seen = fingerprint in self._fingerprints
        self._fingerprints.add(fingerprint)
        return seen
