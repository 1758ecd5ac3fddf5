"""A reply waits until OCR has read the files that its model is about to get."""

import asyncio
import time
from collections.abc import Collection
from uuid import UUID

from django.conf import settings
from django.db.models import Avg

from assistant.reply_log import ReplyLog
from conversations.models import Recognition
from plumbing import database
from providers.base import ProviderError

POLL_SECONDS = 1
SHARE_OF_TIME_BUDGET = 0.75  # the rest is for the model


async def wait_for_scans(log: ReplyLog, files: Collection[UUID]) -> None:
    jobs, shown = Recognition.objects.filter(pk__in=files), None
    patience = SHARE_OF_TIME_BUDGET * (log.reply.time_budget or settings.TIME_BUDGET_SECONDS)
    end = time.monotonic() + patience - log.pump.claim.seconds_run
    await database.writes.run_with_retry(jobs.update, awaited=True)
    async with log.progress("scans") as show:
        while (percent := await database.reads.run_with_retry(_percent_of, files)) is not None:
            if (left := end - time.monotonic()) <= 0:
                break
            if percent != shown:
                await show("Reading the text in scans and pictures", percent / 100 or None)
            shown = percent
            await asyncio.sleep(min(POLL_SECONDS, left))
    if percent is not None:
        message = (
            f"The scans in the files are still being read ({percent:.0f}%). Press Retry to go on waiting."
        )
        raise ProviderError("scans_unread", message)


def _percent_of(files: Collection[UUID]) -> float | None:
    """None once all are read."""
    mean: float | None = Recognition.objects.filter(pk__in=files).aggregate(mean=Avg("percent"))["mean"]
    return mean
