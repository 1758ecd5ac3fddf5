"""How large is an installation from the wheel, how soon is it ready, and how much memory does it idle in?"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
import requests

from tests.harness import wheel
from tests.harness.site import Site

MB = 10**6
STARTS = 5
IDLE_SECONDS = 10


def start(site: Site) -> tuple[float, float]:
    """The seconds until the sign-in page has come, and the processor's seconds in that time."""
    started = time.monotonic()
    server = site.serve()
    requests.get(f"{server.url}/accounts/login/").raise_for_status()
    return time.monotonic() - started, sum(psutil.Process(server.popen.pid).cpu_times()[:4])


def restart(site: Site) -> tuple[float, float]:
    site.processes[-1].terminate()
    return start(site)


def idle_bytes(site: Site) -> int:
    time.sleep(IDLE_SECONDS)
    server = psutil.Process(site.processes[-1].popen.pid)
    return sum(process.memory_info().rss for process in (server, *server.children(recursive=True)))


def main(folder: Path) -> bool:
    venv = wheel.install(folder)
    size = sum(path.lstat().st_blocks * 512 for path in venv.rglob("*"))
    with Site(folder, {"STEADYCHAT_HOME": str(folder / "home"), "STEADYCHAT_MODEL": "openai:any"}) as site:
        site.program = [venv / "bin/steadychat"]
        first, first_cpu = start(site)
        later, later_cpu = map(statistics.median, zip(*[restart(site) for _ in range(STARTS)], strict=True))
        figures = [
            ("on disk, with every dependency", size / MB, 600, "MB"),
            (f"first start, which makes the database ({first_cpu:.1f} s of CPU)", first, 3, "s"),
            (f"later starts, median of {STARTS} ({later_cpu:.1f} s of CPU)", later, 3, "s"),
            ("idle memory, without the embedded model", idle_bytes(site) / MB, 150, "MB"),
        ]
    print("| what | measured | limit |\n|---|---|---|")
    for what, measured, limit, unit in figures:
        print(f"| {what} | {measured:.1f} {unit} | {limit} {unit} |")
    return any(measured >= limit for _, measured, limit, _ in figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="steadychat-benchmark-") as scratch:
        sys.exit(main(Path(scratch)))
