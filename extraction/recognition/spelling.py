"""Reads one line of text as words, and says which of them cannot be trusted."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from PIL import Image

from extraction import notation
from extraction.recognition import models
from extraction.recognition.ink import Ink
from extraction.recognition.models import Letter

SURE = 0.8
FILLERS = " _…"
QUOTES = "\"'\u2018\u2019\u201c\u201d"  # the model wavers between their shapes, which is harmless
UNSPACED = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")  # Chinese and Japanese
UNSURE = re.compile(r"\[Unsure: (.*?)\]")
GREEK = re.compile("[\u0391-\u03c9]{3}")  # a word of it, whose accents the model lacks
RAISED = re.compile(r"(?<=\d)[-⁻\N{MINUS SIGN}]?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹\d]*")
EXPONENT = re.compile(r"(?<=\d)(?=[-\N{MINUS SIGN}]?\d)")


class Word(NamedTuple):
    text: str
    start: float  # as fractions of its line's length
    end: float
    struck: bool = False
    is_loose: bool = False  # a wide space of justified text follows, unless its column ends there

    def doubted(self) -> "Word":
        return self._replace(text=notation.remark("Unsure", UNSURE.sub(r"\1", self.text)))


class Spelling(NamedTuple):
    words: list[Word]
    sure: int  # letters
    unsure: int
    is_print: bool = False  # it looks like letters, whether or not they could be read
    middles: tuple[float, ...] = ()  # of its letters and digits

    @property
    def doubt(self) -> float:
        return self.unsure / (self.sure + self.unsure) if self.words else 1

    @property
    def score(self) -> int:
        return self.sure - self.unsure


def spell(line: Image.Image) -> Spelling:
    ink, letters = Ink(line), models.read_letters(line)
    for find in (ink.skipped, ink.dropped, ink.missed_spaces):
        letters = sorted([*letters, *find(letters)], key=lambda letter: letter.middle)
    are_sure = [letter.confidence >= SURE for letter in letters if letter.text not in FILLERS]
    words = _with_spaces_closed(list(_words(letters, ink)), len(are_sure))
    middles = tuple(letter.middle for letter in letters if letter.text.isalnum())
    return Spelling(words, are_sure.count(True), are_sure.count(False), ink.is_print(), middles)


def _words(letters: list[Letter], ink: Ink) -> Iterator[Word]:
    words = [
        list(run) for is_space, run in groupby(letters, lambda each: each.text.isspace()) if not is_space
    ]
    least = 0.1 * ink.height / ink.width  # even a dot takes some room
    ends = [0, *(word[-1].middle + least for word in words)]
    starts = [*(word[0].middle - least for word in words), 1]
    gaps = map(ink.gap, ends, starts)
    for word, ((_, start), (end, _)) in zip(words, pairwise(gaps), strict=True):
        is_plain = sum(letter.text.isalnum() and not UNSPACED.match(letter.text) for letter in word) > 1
        yield Word(_written(word, ink, letters), start, end, is_plain and ink.is_struck(start, end))


def _with_spaces_closed(words: list[Word], letters: int) -> list[Word]:
    """Only a gap that parts two cells stays open. The spaces of code and of justified text are wide too."""
    gaps = [after.start - before.end for before, after in pairwise(words)]
    widest = 1.7 * sum(word.end - word.start for word in words) / max(1, letters)
    is_prose = sum(word.text[0].islower() for word in words) > 2
    closed = [
        word._replace(end=word.end + 0.6 * gap)
        if gap < widest
        else word._replace(is_loose=is_prose and gap < 1.5 * median(gaps))
        for word, gap in zip(words, gaps, strict=False)
    ]
    return closed + words[-1:]


def _written(word: list[Letter], ink: Ink, line: list[Letter]) -> str:
    """Chinese has no spaces, so each of its letters is judged alone."""
    written = ""
    for is_unspaced, run in groupby(word, lambda letter: bool(UNSPACED.match(letter.text))):
        for unit in [[letter] for letter in run] if is_unspaced else [list(run)]:
            text = _with_exponent(unit, ink, line)
            is_sure = all(letter.confidence >= SURE or letter.text in QUOTES for letter in unit)
            written += text if is_sure and not GREEK.search(text) else notation.remark("Unsure", text)
    return written


def _with_exponent(letters: list[Letter], ink: Ink, line: list[Letter]) -> str:
    """The model reads 250 with a footnote's 1 as 2501."""
    text = "".join(letter.text[0] for letter in letters)
    if RAISED.search(text):
        return RAISED.sub(lambda found: notation.raised(unicodedata.normalize("NFKC", found[0])), text)
    for found in EXPONENT.finditer(text):
        base, start = letters[found.start() - 1], found.start()
        end = first = start if text[start].isdigit() else start + 1
        while end < len(text) and text[end].isdigit() and ink.is_raised(letters[end], base, line):
            end += 1
        if end > first:
            return text[:start] + notation.raised(text[start:end]) + text[end:]
    return text
