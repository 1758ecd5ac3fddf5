import asyncio
from typing import Any

from django.core.management import BaseCommand

from chatproject import process


class Command(BaseCommand):
    help = "Migrates, and runs replies and housekeeping, with no web server."

    def handle(self, **_: Any) -> None:
        process.prepare()
        loop = asyncio.new_event_loop()
        life = loop.create_task(self._live())
        life.add_done_callback(process.leave)
        loop.run_forever()

    async def _live(self) -> None:
        async with process.running(viewers=False, worker=True):
            self.stdout.write("The worker is running.")
            self.stdout.flush()
            await process.until_told_to_stop()
