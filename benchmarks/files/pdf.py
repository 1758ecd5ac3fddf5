"""Is a dense PDF of 200 pages read in under 5 s of CPU, the start of its process included?"""

import random
import resource
import string
import tempfile
import uuid
from collections.abc import Callable

from conversations.attachments import reading
from extraction.answers import Request
from tests.extraction import pdfs

PAGES = 200
MOST_SECONDS = 5


def dense_page(chance: random.Random) -> str:
    """A heading, two columns of 55 lines, and a ruled table."""
    page = pdfs.text(40, 770, "Annual report", "B", 14)
    for x in (40, 310):
        for line in range(55):
            words = (
                "".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(12)
            )
            page += pdfs.text(x, 750 - 10 * line - 6 * (line // 8), " ".join(words)[:46], size=9)
    for y in range(150, 30, -14):
        page += pdfs.rule(40, y - 4, 560, y - 4)
        page += "".join(
            pdfs.text(x, y, f"{chance.uniform(0, 9999):,.2f}", size=9) for x in range(40, 560, 90)
        )
    return page


def printed_page(chance: random.Random) -> str:
    """48 lines of 110 characters with an object for each, as Chromium prints justified text."""
    page = "BT /C 8 Tf 30 770 Td\n"
    for _ in range(48):
        words = ("".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 8))) for _ in range(40))
        page += "".join(f"({letter}) Tj 4.8 0 Td " for letter in " ".join(words)[:110]) + "-528 -15 Td\n"
    return page + "ET"


def is_quick(name: str, page: Callable[[random.Random], str]) -> bool:
    chance = random.Random(1)
    with tempfile.TemporaryFile() as file:
        file.write(pdfs.pdf(*(page(chance) for _ in range(PAGES))))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        result = reading.read(file, uuid.uuid4(), Request())
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{name}: {len(result.outline)} pages and {len(result.text):,} characters in {seconds:.1f} s of CPU"
    )
    return seconds <= MOST_SECONDS and len(result.outline) == PAGES


def main() -> bool:
    """Whether a target was missed."""
    return not all([is_quick("A report", dense_page), is_quick("A browser's print", printed_page)])
