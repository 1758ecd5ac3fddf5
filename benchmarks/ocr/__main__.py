"""Reads each page within the memory that OCR may take, and compares the result with the page's text."""

import re
import resource
import sys
import time

from benchmarks.ocr.pages import Page, pages, pages_in_other_scripts
from extraction import limits, ocr
from extraction.content import scan

WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d\u4e00-\u9fff]+")
NUMBER = re.compile(r"-?[€£$]?\d+(?:[.,]\d+)*")
UNSURE = re.compile(r"\[Unsure: (.*?)\]")
UNREADABLE = "[Unreadable text]"
LEAST_WORDS = 0.98


def main() -> bool:
    resource.setrlimit(resource.RLIMIT_AS, (limits.OCR_MEMORY_BYTES, limits.OCR_MEMORY_BYTES))
    print("| page | words | numbers | table rows | marked unsure | CPU |\n|---|---|---|---|---|---|")
    results = [*map(is_read_right, pages()), *map(is_called_unreadable, pages_in_other_scripts())]
    return all(results)


def is_read_right(page: Page) -> bool:
    marked, seconds = recognised(page)
    text = UNSURE.sub(r"\1", marked)
    words, all_words = in_order(WORD, page.text, text)
    numbers, all_numbers = in_order(NUMBER, page.text, text)
    rows = sum(f"| {' | '.join(row)} |" in text for row in page.rows)
    table = f"{rows} of {len(page.rows)}" if page.rows else ""
    print(
        f"| {page.name} | {words / all_words:.1%} | {numbers} of {all_numbers} | {table} "
        f"| {len(UNSURE.findall(marked))} | {seconds:.1f} s |"
    )
    return words >= LEAST_WORDS * all_words and numbers == all_numbers and rows == len(page.rows)


def is_called_unreadable(page: Page) -> bool:
    text, seconds = recognised(page)
    invented = re.findall(r"\w+", UNSURE.sub("", text).replace(UNREADABLE, ""))
    print(f"| {page.name} | unreadable, with {len(invented)} unmarked | | | | {seconds:.1f} s |")
    return UNREADABLE in text and not invented


def recognised(page: Page) -> tuple[str, float]:
    start = time.process_time()
    blocks = ocr.recognise(scan(lambda: page.image))
    return "\n\n".join(block.markdown for block in blocks), time.process_time() - start


def in_order(pattern: re.Pattern[str], truth: str, text: str) -> tuple[int, int]:
    """How many of the page's words or numbers came out right and in their order, and how many it has."""
    wanted = pattern.findall(truth)
    longest = [0] * (len(wanted) + 1)  # the longest common subsequence, since difflib is misled by repeats
    for found in pattern.findall(text):
        before = longest.copy()
        for index, each in enumerate(wanted):
            longest[index + 1] = max(before[index] + (each == found), before[index + 1], longest[index])
    return longest[-1], len(wanted)


if __name__ == "__main__":
    sys.exit(not main())
