import socket
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.db import connection

from accounts import administrators, first_run
from chatproject import process, servers
from chatproject.servers.listening import listen


class Command(BaseCommand):
    help = "Migrates, serves the web app, and runs replies."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--server", choices=servers.NAMES, default="daphne")
        parser.add_argument(
            "--no-worker", action="store_true", help="leave the replies to `worker` processes"
        )

    def handle(self, *, host: str, port: int, server: str, no_worker: bool, **_: Any) -> None:
        process.prepare()
        process.migrate()  # first, so that the server's imports reuse the memory that migrating frees
        web_server = servers.load(server)
        listener = listen(host, port)
        self._greet(listener)

        async def live() -> None:
            async with process.running(viewers=True, worker=not no_worker):
                await process.until_told_to_stop()

        web_server.serve(listener, live())

    def _greet(self, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        address = (
            settings.PUBLIC_URL or f"http://{'127.0.0.1' if host == '127.0.0.1' else 'localhost'}:{port}"
        )
        self.stdout.write(f"{settings.SITE_NAME} is at {address}/")
        if first_run.link_works():
            link = address + first_run.path()
            self.stdout.write(f"Open this link to make the administrator's account:\n\n    {link}\n\n")
        elif missing := administrators.what_is_missing():
            self.stdout.write(missing)
        self.stdout.flush()
        connection.close()
