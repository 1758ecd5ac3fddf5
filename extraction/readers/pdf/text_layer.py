"""Mends letters that are spread out, as in a title or in the text that an OCR program has put on a scan."""

import re
from itertools import pairwise
from statistics import median

from extraction.arranging import Word
from extraction.readers.pdf.characters import Characters

NO_SPACE = "\u200b"
SINGLE_LETTERS = re.compile(r"(?: [A-Za-zÀ-ÖØ-öø-ӿ]){3} ")
FORMULA_FONT = re.compile("CMMI|CMSY|txmi|Math")


def close_false_spaces(characters: Characters) -> None:
    """Letters are spread to fill a word's width. PDFium takes some of those gaps for spaces: 13858 8."""
    lefts, rights, false = characters.lefts, characters.rights, []
    for at in (found.start() for found in re.finditer(r"(?<=\S\S) (?=\S)", characters.text)):
        gap, usual = lefts[at + 1] - rights[at - 1], lefts[at - 1] - rights[at - 2]
        if abs(gap - usual) < 0.5 and characters.is_guessed(at):
            false.append(at)
    _close(characters, false)


def close_spaced_titles(characters: Characters) -> None:
    if SINGLE_LETTERS.search(characters.text):
        lines = [line for line in re.finditer("[^\r\n]+", characters.text) if SINGLE_LETTERS.search(line[0])]
        _close(characters, [at for line in lines for at in _letter_spaces(characters, *line.span())])


def _letter_spaces(characters: Characters, start: int, end: int) -> list[int]:
    """In A N N U A L  R E P O R T hardly any letters touch, and wider gaps part the words."""
    letters = [at for at in range(start, end) if characters.text[at] != " "]
    text, style = "".join(characters.text[at] for at in letters), characters.style(letters[0])
    gaps = {
        one + 1: (characters.lefts[other] - characters.rights[one]) / style.size
        for one, other in pairwise(letters)
    }
    usual, touching = median(gaps.values()), sum(gap < 0.03 for gap in gaps.values())
    is_list = list(text) == sorted(text) or (max(gaps.values()) < usual + 0.15 and not text.isalpha())
    if is_list or usual > 0.7 or touching > len(gaps) / 8 or FORMULA_FONT.search(style.font):
        return []
    return [at for at, gap in gaps.items() if 0 < gap < usual + 0.15 and characters.is_guessed(at)]


def _close(characters: Characters, spaces: list[int]) -> None:
    text = list(characters.text)
    for at in spaces:
        text[at] = NO_SPACE
        characters.rights[at - 1] = max(characters.rights[at - 1], characters.lefts[at + 1])
        for edges in (characters.lefts, characters.rights, characters.tops, characters.bottoms):
            edges[at] = edges[at - 1]
    characters.text = "".join(text)


def straighten(words: list[Word]) -> None:
    """The lines of a scan slope, and OCR gives each word a size of its own. None of that is raised text."""
    steps = [abs(word.baseline - before.baseline) for before, word in pairwise(words)]
    for step, (before, word) in zip(steps, pairwise(words), strict=True):
        if step < 0.35 * before.size:
            word.baseline, word.size = before.baseline, before.size
