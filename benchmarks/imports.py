"""Does a large export need little memory, and linear time? Takes its size in MB, by default 1000."""

import json
import random
import sys
import zipfile
from pathlib import Path

from benchmarks.export import measure
from benchmarks.installation import install
from tests.conversations.imports.exports import chain, chatgpt

MOST_MEMORY_MB = 300
MOST_TIME_PER_BYTE = 1.5  # of a run with a tenth of the size
WORDS = [f"word{number}" for number in range(20_000)]


def write_export(path: Path, megabytes: int) -> int:
    """Returns how many messages it holds."""
    chance, written, conversations = random.Random(1), 0, 0
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("conversations.json", "w", force_zip64=True) as file,
    ):
        while written < megabytes * 10**6:
            story = [(*turn[:3], " ".join(chance.choices(WORDS, k=150)), "") for turn in chain(20)]
            conversation = json.dumps(chatgpt(story, key=str(conversations), current="m19"))
            written += file.write((("," if conversations else "[") + conversation).encode())
            conversations += 1
        file.write(b"]")
    return conversations * 20


def run(megabytes: int, *, distributed: bool) -> tuple[int, float, float]:
    with install(distributed=distributed) as installation:
        messages = write_export(path := installation.site.folder / "export.zip", megabytes)
        start_up, _ = measure(installation, "add_user", "subject")
        seconds, memory = measure(installation, "import_chats", "subject", str(path))
        count = "from conversations.models import Message; print(Message.objects.count())"
        if int(installation.manage("shell", "--no-imports", "-c", count)) != messages:
            raise RuntimeError("Not every message was imported.")
        return messages, seconds - start_up, memory * 2**20 / 10**6


def main(megabytes: int = 1000) -> bool:
    missed, sizes = False, (megabytes // 10, megabytes)
    print("| database | JSON | messages | time | peak memory |\n|---|---|---|---|---|")
    for database in ("SQLite", "PostgreSQL"):
        small, large = runs = [run(size, distributed=database == "PostgreSQL") for size in sizes]
        for size, (messages, seconds, memory) in zip(sizes, runs, strict=True):
            print(
                f"| {database} | {size:,} MB | {messages:,} | {seconds:.1f} s | {memory:.0f} MB |", flush=True
            )
        missed |= large[1] / sizes[1] > MOST_TIME_PER_BYTE * small[1] / sizes[0] or large[2] > MOST_MEMORY_MB
    return missed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
