"""Mends the text that an OCR program has put on a scan."""

import re
from itertools import pairwise

from extraction.arranging import Word
from extraction.readers.pdf.characters import Characters

NO_SPACE = "\u200b"


def close_false_spaces(characters: Characters) -> None:
    """Letters are spread to fill a word's width. PDFium takes some of those gaps for spaces: 13858 8."""
    text, lefts, rights = list(characters.text), characters.lefts, characters.rights
    for at in (found.start() for found in re.finditer(r"(?<=\S\S) (?=\S)", characters.text)):
        gap, usual = lefts[at + 1] - rights[at - 1], lefts[at - 1] - rights[at - 2]
        if abs(gap - usual) < 0.5 and characters.is_guessed(at):
            text[at] = NO_SPACE
            for edges in (lefts, rights, characters.tops, characters.bottoms):
                edges[at] = edges[at - 1]
    characters.text = "".join(text)


def straighten(words: list[Word]) -> None:
    """The lines of a scan slope, and OCR gives each word a size of its own. None of that is raised text."""
    steps = [abs(word.baseline - before.baseline) for before, word in pairwise(words)]
    for step, (before, word) in zip(steps, pairwise(words), strict=True):
        if step < 0.35 * before.size:
            word.baseline, word.size = before.baseline, before.size
