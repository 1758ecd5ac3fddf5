import asyncio
from typing import Any

from django.core.management import BaseCommand, CommandParser

from chatproject import metrics, process
from chatproject.servers.listening import listen


class Command(BaseCommand):
    help = "Migrates, and runs replies and housekeeping, with no web server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--metrics-port", type=int, help="answer Prometheus on this port")
        parser.add_argument("--metrics-host", default="127.0.0.1")

    def handle(self, *, metrics_host: str, metrics_port: int | None, **_: Any) -> None:
        process.prepare()
        process.migrate()
        if metrics_port:
            metrics.serve_apart(listen(metrics_host, metrics_port))
        loop = asyncio.new_event_loop()
        life = loop.create_task(self._live())
        life.add_done_callback(process.leave)
        loop.run_forever()

    async def _live(self) -> None:
        async with process.running(viewers=False, worker=True):
            self.stdout.write("The worker is running.")
            self.stdout.flush()
            await process.until_told_to_stop()
