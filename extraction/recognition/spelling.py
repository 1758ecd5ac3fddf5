"""Reads one line of text as words, and says which of them cannot be trusted."""

import math
import re
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction import notation
from extraction.recognition import models
from extraction.recognition.models import Letter

SURE = 0.8
SKIPPED = "\N{REPLACEMENT CHARACTER}"
# In heights of the line: how far ink may lie from the middle of its letter, and how wide a speck is.
DIGIT_REACH, LETTER_REACH, LEAST_INK = 0.3, 0.6, 0.12
INK = 0.5  # of the line's contrast
# Chinese and Japanese have no spaces, so each of their letters is judged alone.
UNIT = re.compile(r"[\u3000-\u9fff\uff00-\uffef]|[^\u3000-\u9fff\uff00-\uffef]+")


class Word(NamedTuple):
    text: str
    start: float  # as fractions of its line's length
    end: float


class Spelling(NamedTuple):
    words: list[Word]
    sure: int  # letters
    unsure: int

    @property
    def doubt(self) -> float:
        return self.unsure / (self.sure + self.unsure) if self.words else 1


def spell(line: Image.Image) -> Spelling:
    read = models.read_letters(line)
    letters = sorted([*read, *_skipped(read, line)], key=lambda letter: letter.middle)
    half_letter = 0.2 * line.height / line.width
    words = [
        Word(_marked(word), max(0, word[0].middle - half_letter), min(1, word[-1].middle + half_letter))
        for word in _words(letters)
    ]
    are_sure = [letter.confidence >= SURE for letter in letters if not letter.text.isspace()]
    return Spelling(words, are_sure.count(True), are_sure.count(False))


def _skipped(letters: list[Letter], line: Image.Image) -> Iterator[Letter]:
    """The model passes over a blot or a script that it does not know, and is sure of the digits around it."""
    levels = np.asarray(line.convert("L"))
    band = levels[int(0.3 * line.height) : int(0.6 * line.height) + 1]  # above underlines and rows of dots
    is_ink = np.abs(band - np.median(levels)).max(axis=0) > INK * np.ptp(levels)
    for start, end in _unread_stretches(letters, line):
        for part in np.array_split(np.arange(start, end), math.ceil(2 * (end - start) / line.height)):
            if is_ink[part].sum() > max(len(part) / 4, LEAST_INK * line.height):
                yield Letter(SKIPPED, 0, float(part.mean()) / line.width)


def _unread_stretches(letters: list[Letter], line: Image.Image) -> Iterator[tuple[int, int]]:
    start = 0
    for letter in letters:
        if letter.text.isspace():
            continue
        reach = (DIGIT_REACH if letter.text in string.digits else LETTER_REACH) * line.height
        if (end := round(letter.middle * line.width - reach)) > start:
            yield start, end
        start = round(letter.middle * line.width + reach)
    if start < line.width:
        yield start, line.width


def _words(letters: list[Letter]) -> Iterator[list[Letter]]:
    text = "".join(letter.text[0] for letter in letters)
    return (letters[slice(*word.span())] for word in re.finditer(r"\S+", text))


def _marked(word: list[Letter]) -> str:
    def mark(unit: re.Match[str]) -> str:
        is_sure = all(letter.confidence >= SURE for letter in word[slice(*unit.span())])
        return unit[0] if is_sure else notation.remark("Unsure", unit[0])

    return UNIT.sub(mark, "".join(letter.text[0] for letter in word))
