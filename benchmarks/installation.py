"""A throwaway installation, on SQLite alone or on a PostgreSQL and a Redis of its own."""

import contextlib
import signal
import sqlite3
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psycopg

from tests.harness.daemons import Postgres, Redis
from tests.harness.ports import free_port
from tests.harness.site import Site

FLUSH = """
from django.core.management import call_command
call_command("flush", interactive=False, verbosity=0)
"""
ADD_USERS = """
from accounts.models import Token, User
for number in range(first := User.objects.count(), first + {count}):
    print(Token.issue(User.objects.create(username=f"user{{number}}"), "A benchmark"))
"""


@dataclass
class Installation:
    site: Site
    provider_port: int
    postgres: Postgres | None
    redis: Redis | None

    def add_users(self, count: int, *, afresh: bool = False) -> list[str]:
        """Returns a token for each. `afresh` empties the database first."""
        return self.shell(FLUSH * afresh + ADD_USERS.format(count=count)).split()

    def shell(self, code: str) -> str:
        return self.manage("shell", "--no-imports", "-c", code)

    @property
    def sqlite_file(self) -> Path:
        return Path(self.site.env["STEADYCHAT_HOME"], "steadychat.sqlite3")

    def database_bytes(self) -> int:
        """Of its tables and indexes, without the write-ahead log."""
        if self.postgres:
            with psycopg.connect(self.postgres.url) as database:
                return database.execute("SELECT pg_database_size(current_database())").fetchone()[0]
        with contextlib.closing(sqlite3.connect(self.sqlite_file)) as database:
            used = "SELECT (page_count - freelist_count) * page_size"
            return database.execute(
                f"{used} FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()[0]

    def manage(self, *arguments: str) -> str:
        done = self.site.run(*arguments)
        if done.returncode:
            raise RuntimeError(f"`{arguments[0]}` failed:\n{done.stderr}")
        return done.stdout


@contextlib.contextmanager
def install(*, distributed: bool, **settings: str) -> Iterator[Installation]:
    """Migrated, with no process of the product running yet. Leaving the block removes everything."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that being told to go cleans up too
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="steadychat-benchmark-")))
        postgres = stack.enter_context(Postgres()) if distributed else None
        redis = stack.enter_context(Redis()) if distributed else None
        services = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url} if distributed else {}
        port = free_port()
        site = stack.enter_context(Site(folder, _defaults(folder, port) | services | settings))
        installation = Installation(site, port, postgres, redis)
        installation.manage("migrate")
        yield installation


def _defaults(folder: Path, provider_port: int) -> dict[str, str]:
    return {
        "STEADYCHAT_HOME": str(folder / "home"),
        "STEADYCHAT_MODEL": "openai:scripted",
        "STEADYCHAT_AUTO_TITLE": "false",
        "OPENAI_BASE_URL": f"http://127.0.0.1:{provider_port}/v1",
    }
