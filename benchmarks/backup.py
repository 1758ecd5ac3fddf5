"""What do a backup, a restore and the journal cost, and does that grow no faster than the data?"""

import sys

from benchmarks.export import FILL, measure
from benchmarks.installation import install

SIZES = (10_000, 100_000)
MOST_TIME_PER_MESSAGE = 1.5  # of the smaller run's

DECIDE = """
import statistics, time
from accounts.models import Token, User
from plumbing.journal.sync import already_recorded
def median_ms():
    user, times = User.objects.first(), []
    for _ in range(200):
        Token.issue(user, "A benchmark")
        started = time.perf_counter()
        Token.objects.all().delete()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)
with already_recorded():
    without = median_ms()
print(median_ms() - without)
"""


def run(count: int, *, distributed: bool) -> tuple[float, ...]:
    with install(distributed=distributed) as installation:
        installation.shell(FILL.format(count=count))
        backup = measure(installation, "backup", "--output", "backup.zip")
        decision = float(installation.shell(DECIDE))
        return *backup, *measure(installation, "restore", "backup.zip", "--yes"), decision


def main() -> bool:
    missed = False
    print("| database | messages | backup | its memory | restore | its memory | journal, per decision |")
    print("|---|---|---|---|---|---|---|")
    for database in ("SQLite", "PostgreSQL"):
        small, large = runs = [run(count, distributed=database == "PostgreSQL") for count in SIZES]
        for count, figures in zip(SIZES, runs, strict=True):
            cells = "{:.0f} s | {:.0f} MiB | {:.0f} s | {:.0f} MiB | {:.1f} ms".format(*figures)
            print(f"| {database} | {count:,} | {cells} |", flush=True)
        missed |= any(large[n] / SIZES[1] > MOST_TIME_PER_MESSAGE * small[n] / SIZES[0] for n in (0, 2))
    return missed


if __name__ == "__main__":
    sys.exit(main())
