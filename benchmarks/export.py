"""Is a user's export flat in memory and linear in time? It also times the erasure of the same data."""

import os
import sys
import time

from benchmarks.installation import Installation, install

SIZES = (10_000, 100_000)
MOST_TIME_PER_MESSAGE = 1.5  # of the smaller run's
MOST_MEMORY = 1.2

FILL = """
import uuid
from accounts.models import User
from conversations.models import Conversation, Member, Message
user = User.objects.create(username="subject")
parts = [{{"type": "text", "text": "Some words of an ordinary message. " * 15}}]
for _ in range({count} // 50):
    conversation = Conversation.objects.create(title="A title", title_author=user)
    Member.objects.create(conversation=conversation, user=user, role="owner")
    ids = [None, *(uuid.uuid4() for _ in range(50))]
    Message.objects.bulk_create(
        Message(pk=ids[n], parent_id=ids[n - 1], conversation=conversation, author=user, position=n,
                role="user" if n % 2 else "assistant", parts=parts)
        for n in range(1, 51)
    )
"""


def measure(installation: Installation, *arguments: str) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MiB."""
    started = time.monotonic()
    process = installation.site.start(*arguments)
    _, status, usage = os.wait4(process.popen.pid, 0)
    if status:
        raise RuntimeError(process.output)
    return time.monotonic() - started, usage.ru_maxrss / 2**10


def run(count: int, *, distributed: bool) -> tuple[float, float, float]:
    with install(distributed=distributed) as installation:
        installation.manage("shell", "--no-imports", "-c", FILL.format(count=count))
        start_up, _ = measure(installation, "add_user", "nobody")
        export, memory = measure(installation, "export_user", "subject", "--output", "export.zip")
        erasure, _ = measure(installation, "erase_user", "subject", "--yes")
        return export - start_up, memory, erasure - start_up


def main() -> bool:
    missed = False
    print("| database | messages | export | its peak memory | erasure |\n|---|---|---|---|---|")
    for database in ("SQLite", "PostgreSQL"):
        small, large = runs = [run(count, distributed=database == "PostgreSQL") for count in SIZES]
        for count, (export, memory, erasure) in zip(SIZES, runs, strict=True):
            print(f"| {database} | {count:,} | {export:.1f} s | {memory:.0f} MiB | {erasure:.1f} s |")
        missed |= large[0] / SIZES[1] > MOST_TIME_PER_MESSAGE * small[0] / SIZES[0]
        missed |= large[1] > MOST_MEMORY * small[1]
    return missed


if __name__ == "__main__":
    sys.exit(main())
