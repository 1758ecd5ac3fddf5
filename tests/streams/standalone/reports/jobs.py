import asyncio
from pathlib import Path

from reports.models import Report


async def produce(pump):
    """Lists the numbered files of a folder as they appear. After a crash it goes on from its log."""
    done = len((await pump.fold()).parts)
    for number in range(done, 3):
        while not await asyncio.to_thread(Path(f"{number}.csv").exists):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await pump.emit({"type": "data-file", "data": {"number": number}})
    return {"type": "finish"}


def may_watch(pairs):
    reports = Report.objects.filter(pk__in=[report for _, report in pairs])
    return set(reports.values_list("owner", "pk")) & set(pairs)


def still_good(credentials):
    return credentials
