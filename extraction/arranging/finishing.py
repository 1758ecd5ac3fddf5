"""What takes the whole document to tell: its headings, and its hyphens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from extraction import notation
from extraction.arranging import hyphens
from extraction.arranging.shapes import Passage
from extraction.content import Block

LONGEST_HEADING = 150


def finish(passages: Sequence[Passage]) -> list[Block]:
    """One block for each passage."""
    lengths: Counter[int] = Counter()
    for passage in passages:
        if passage.size:
            lengths[round(passage.size)] += len(passage.block.markdown)
    body = max(lengths, key=lambda size: lengths[size], default=0)
    sizes = [round(passage.size) if _is_heading(passage, body) else 0 for passage in passages]
    levels = {size: level for level, size in enumerate(sorted(set(sizes) - {0}, reverse=True), 1)}
    texts = hyphens.mended([passage.block.markdown for passage in passages])
    return [
        _block(passage.block, text, min(levels.get(size, 0), 6))
        for passage, text, size in zip(passages, texts, sizes, strict=True)
    ]


def _is_heading(passage: Passage, body: int) -> bool:
    text = passage.block.markdown
    if (
        len(text) > LONGEST_HEADING
        or text.endswith((".", ",", ";"))
        or text.startswith(("- ", "[", "$", "|"))
    ):
        return False
    if sum(map(str.isalpha, text)) < max(2, len(text) / 2):
        return False
    return passage.size > 1.18 * body or (passage.bold and round(passage.size) >= body and "\n" not in text)


def _block(block: Block, text: str, level: int) -> Block:
    if level:
        return replace(block, markdown=notation.heading(text, level), level=level)
    return block if text is block.markdown else replace(block, markdown=text)
