"""A reply waits until OCR has read the files that its model is about to get."""

import asyncio
from collections.abc import Collection
from uuid import UUID

from django.db.models import Avg

from assistant.reply_log import ReplyLog
from conversations.models import Recognition
from plumbing import database

POLL_SECONDS = 1


async def wait_for_scans(log: ReplyLog, files: Collection[UUID]) -> None:
    jobs = Recognition.objects.filter(pk__in=files)
    await database.writes.run_with_retry(jobs.update, awaited=True)
    async with log.progress("scans") as show:
        shown = None
        while True:
            percent = (await database.reads.run_with_retry(jobs.aggregate, mean=Avg("percent")))["mean"]
            if percent is None:
                return
            if percent != shown:
                await show("Reading the text in scans and pictures", percent / 100 or None)
            shown = percent
            await asyncio.sleep(POLL_SECONDS)
