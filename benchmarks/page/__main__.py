"""Measures the chat page in Chromium: `python -m benchmarks.page`. Build the front end first.

The size of the first load, how soon a long conversation opens, and the long tasks during a long reply.
"""

import argparse
import asyncio
import shutil
import statistics
import sys
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.installation import Installation, install
from benchmarks.page.replies import REPLIES
from benchmarks.provider import Call, Provider
from tests.browser.first_load import SCRIPT_BYTES, SCRIPT_BYTES_LIMIT

OPENING_RATIO_LIMIT = 1.5
OPENINGS = 9
TOKENS_PER_SECOND = 200
TOKEN_CHARACTERS = 4

USERNAME, PASSWORD = "reader", "only for this benchmark"
ADD_USER = f"from accounts.models import User; User.objects.create_user({USERNAME!r}, password={PASSWORD!r})"
ADD_CONVERSATION = "from benchmarks.page.history import add_conversation; print(add_conversation{}.pk)"
NOTE_WHEN_PAINTED = """
    window.painted = new Promise((resolve) => {
        new MutationObserver((_, observer) => {
            if (!document.querySelector(".reply .markdown")) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
        }).observe(document, { childList: true, subtree: true });
    });
"""
# The browser's own count of tasks over 50 ms. A trace would take a quarter of a core, and lengthen them.
NOTE_LONG_TASKS = """() => {
    window.longTasks = [];
    const note = (list) => longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
}"""
# A locator or `wait_for_function` would run Playwright's own script in the page, in a task that would count.
UNTIL_ENDED = """async () => {
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100)));
    while (!document.querySelector('.reply[aria-busy="false"] .markdown')) await painted();
    await painted();
}"""


@dataclass
class Figure:
    name: str
    value: float
    limit: float
    note: str = ""

    @property
    def met(self) -> bool:
        return self.value <= self.limit

    def __str__(self) -> str:
        verdict = "ok" if self.met else "MISS"
        return f"{self.name:<52}{self.value:>8.2f}{self.limit:>7g}  {verdict:<5}{self.note}"


class Model:
    """Writes the reply that the message names, at a fixed rate."""

    def __init__(self) -> None:
        self.finished: asyncio.Queue[None] = asyncio.Queue()

    async def write(self, call: Call) -> None:
        text = REPLIES[call.messages[-1]["content"]]
        call.respond()
        began = time.monotonic()
        for token, start in enumerate(range(0, len(text), TOKEN_CHARACTERS)):
            await asyncio.sleep(began + token / TOKENS_PER_SECOND - time.monotonic())
            call.say(text[start : start + TOKEN_CHARACTERS])
        call.finish()
        self.finished.put_nowait(None)


async def sign_in(browser: Browser, url: str) -> Page:
    page = await browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
    await page.add_init_script(NOTE_WHEN_PAINTED)
    await page.goto("/")
    await page.get_by_label("Username").fill(USERNAME)
    await page.get_by_label("Password").fill(PASSWORD)
    await page.get_by_role("button", name="Sign in").click()
    await page.get_by_role("textbox", name="Message", exact=True).wait_for()
    return page


async def first_load(page: Page) -> Figure:
    return Figure(
        "First load, KB of compressed script",
        await page.evaluate(SCRIPT_BYTES) / 1000,
        SCRIPT_BYTES_LIMIT / 1000,
    )


async def openings(page: Page, installation: Installation) -> AsyncIterator[Figure]:
    """From navigation to the first paint of the messages. Taking turns, they share any noise."""
    scripts = [ADD_CONVERSATION.format((USERNAME, *size)) for size in ((20, 20), (2000, 2000), (2000, 20))]
    conversations = [installation.manage("shell", "--no-imports", "-c", script).strip() for script in scripts]
    rounds = [[await opening_ms(page, each) for each in conversations] for _ in range(OPENINGS)]
    short, long, far_back = map(statistics.median, zip(*rounds, strict=True))
    for name, taken in (("at the newest", long), ("at the 20th", far_back)):
        note = f"{taken:.0f} ms against {short:.0f} ms"
        yield Figure(f"Opening 2,000 messages {name}, against 20", taken / short, OPENING_RATIO_LIMIT, note)


async def opening_ms(page: Page, conversation: str) -> float:
    await page.goto(f"/c/{conversation}/")
    return await page.evaluate("painted")


async def long_tasks(page: Page, model: Model, reply: str) -> Figure:
    await page.goto("/")
    composer = page.get_by_role("textbox", name="Message", exact=True)
    await composer.fill(reply)
    await page.evaluate(NOTE_LONG_TASKS)
    await composer.press("Enter")
    await asyncio.wait_for(model.finished.get(), 300)
    await asyncio.wait_for(page.evaluate(UNTIL_ENDED), 30)
    tasks = await page.evaluate("longTasks")
    note = f"the longest took {max(tasks):.0f} ms" if tasks else ""
    return Figure(f"Tasks over 50 ms in a 50 KB reply: {reply}", len(tasks), 0, note)


async def figures(
    installation: Installation, chromium: str, replies: list[str], *, with_openings: bool
) -> AsyncIterator[Figure]:
    installation.manage("shell", "--no-imports", "-c", ADD_USER)
    model = Model()
    async with Provider(installation.provider_port, model.write), async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await sign_in(browser, installation.site.serve().url)
        yield await first_load(page)
        if with_openings:
            async for figure in openings(page, installation):
                yield figure
        for reply in replies:
            yield await long_tasks(page, model, reply)


async def report(measured: AsyncIterator[Figure]) -> bool:
    print(f"{'':<52}{'figure':>8}{'limit':>7}")
    verdicts = []
    async for figure in measured:
        print(figure, flush=True)
        verdicts.append(figure.met)
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replies", nargs="*", choices=REPLIES, default=list(REPLIES), help="a minute each")
    parser.add_argument(
        "--skip-openings", action="store_true", help="do not time the opening of conversations"
    )
    options = parser.parse_args()
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        parser.error("Chromium is not on PATH")
    with install(distributed=False) as installation:
        measured = figures(installation, chromium, options.replies, with_openings=not options.skip_openings)
        return 0 if asyncio.run(report(measured)) else 1


if __name__ == "__main__":
    sys.exit(main())
