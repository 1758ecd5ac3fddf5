"""What a line's pixels show and the model does not tell: gaps, raised digits, strokes, and skipped letters.

Positions are fractions of the line's length, and sizes are in its heights.
"""

import math
import string
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.recognition.models import Letter

SKIPPED = "\N{REPLACEMENT CHARACTER}"
DIGIT_REACH, LETTER_REACH = 0.3, 0.6  # how far a letter's ink may lie from its middle
STANDING = set(string.ascii_letters + "68€£") - set("fgjpqyJQ")  # on the line
SPECK = 0.12
WIDEST_IN_NUMBER, WIDEST_IN_WORD = 0.4, 0.27  # of the gaps between letters


def inked(line: Image.Image) -> NDArray[np.bool]:
    _, is_light = cv2.threshold(np.asarray(line.convert("L")), 0, 1, cv2.THRESH_OTSU)
    return np.asarray(is_light != np.median(is_light).round())


def _runs(columns: NDArray[np.bool]) -> list[NDArray[np.intp]]:
    marks = np.flatnonzero(columns)
    return np.split(marks, np.flatnonzero(np.diff(marks) > 1) + 1) if len(marks) else []


class Ink:
    def __init__(self, line: Image.Image) -> None:
        self.width, self.height = line.size
        self.pixels = inked(line)
        self._grey = np.asarray(line.convert("L"))
        self.columns = self._inked(0.25, 0.75)  # clear of the lines above and below

    def is_print(self) -> bool:
        """Several thin shapes on a plain ground, unlike leaves, bricks or coins."""
        thickness = 2 * cv2.distanceTransform(self.pixels.astype(np.uint8), cv2.DIST_L1, 3).max()
        if len(_runs(self.columns)) < 3 or thickness > 0.25 * self.height:
            return False
        ink, ground = self._grey[self.pixels], self._grey[~self.pixels]
        spread = np.subtract(*np.quantile(ground, (0.8, 0.2)))
        return bool(abs(ink.mean() - ground.mean()) > max(60, 4 * spread))

    def _inked(self, top: float, bottom: float) -> NDArray[np.bool]:
        """For each column, whether it has ink between these heights."""
        return np.asarray(self.pixels[int(top * self.height) : int(bottom * self.height) + 1].any(axis=0))

    def _x(self, letter: Letter) -> int:
        return int(letter.middle * self.width)

    def skipped(self, letters: list[Letter]) -> Iterator[Letter]:
        """The model passes over a blot or a script that it lacks, and is sure of the digits around it."""
        is_ink = self._inked(0.3, 0.6)  # above underlines and rows of dots
        for start, end in self._unread(letters):
            for part in np.array_split(np.arange(start, end), math.ceil(2 * (end - start) / self.height)):
                if is_ink[part].sum() > max(len(part) / 4, SPECK * self.height):
                    yield Letter(SKIPPED, 0, float(part.mean()) / self.width)

    def dropped(self, letters: list[Letter]) -> Iterator[Letter]:
        """A shape within a word that no letter accounts for, as the model drops most Vietnamese vowels."""
        if all(letter.text.isascii() for letter in letters if letter.text.isalpha()):
            return
        shapes = [shape for shape in _runs(self._inked(0.35, 0.65)) if len(shape) > 0.22 * self.height]
        pairs = [(self._x(one), self._x(other), one.text) for one, other in pairwise(letters)]
        usual, margin = median([end - start for start, end, _ in pairs] or [0]), 0.1 * self.height
        for start, end, text in pairs:
            if end - start > 1.6 * usual and text.lower() != text.upper() and text not in "mwMW":
                for shape in shapes:
                    if start + margin < shape[0] and shape[-1] < end - margin:
                        yield Letter(SKIPPED, 0, float(shape.mean()) / self.width)

    def _unread(self, letters: list[Letter]) -> Iterator[tuple[int, int]]:
        start = 0
        for letter in (each for each in letters if not each.text.isspace()):
            reach = round((DIGIT_REACH if letter.text in string.digits else LETTER_REACH) * self.height)
            if (end := self._x(letter) - reach) > start:
                yield start, end
            start = self._x(letter) + reach
        if start < self.width:
            yield start, self.width

    def missed_spaces(self, letters: list[Letter]) -> Iterator[Letter]:
        for before, after in pairwise(letters):
            if before.text.isdigit() and after.text.isascii() and after.text.isalnum():
                widest = WIDEST_IN_NUMBER if after.text.isdigit() else WIDEST_IN_WORD
                start, end = self.gap(before.middle, after.middle)
                blank = (end - start) * self.width
                if after.text.isdigit():  # the foot of a 1 and the top of a 7 reach into the gap
                    blank -= (
                        self._inked(0.12, 0.88)[round(start * self.width) : round(end * self.width)].sum() / 2
                    )
                if blank > widest * self.height:
                    yield Letter(" ", 1, (start + end) / 2)

    def gap(self, start: float, end: float) -> tuple[float, float]:
        """The widest stretch without ink between two positions."""
        left, right = sorted(min(max(0, int(each * self.width)), self.width) for each in (start, end))
        inked = [left - 1, *(left + np.flatnonzero(self.columns[left:right])).tolist(), right]
        before, after = max(pairwise(inked), key=lambda pair: pair[1] - pair[0])
        return (before + 1) / self.width, after / self.width

    def is_raised(self, digit: Letter, base: Letter, line: list[Letter]) -> bool:
        if not self.columns.any():
            return False
        (top, bottom), (base_top, base_bottom) = self._extent(digit), self._extent(base)
        size = base_bottom - base_top
        is_higher = top < base_top + 0.15 * size and bottom < base_bottom - 0.3 * size
        if is_higher and base.text in "34579" and digit.text in "012" and top >= base_top - 0.1 * size:
            # So do old-style digits look, but there the second one stands on the line.
            standing = [self._extent(each)[1] for each in line if each.text in STANDING]
            is_higher = bool(standing) and bottom < median(standing) - 0.25 * size
        return is_higher and 0.4 * size < bottom - top < 0.95 * size

    def _extent(self, letter: Letter) -> tuple[int, int]:
        """The top and bottom of its ink, which may be broken into several shapes."""
        shape = min(_runs(self.columns), key=lambda shape: abs(np.median(shape) - self._x(letter)))
        rows = np.flatnonzero(self.pixels[:, shape].any(axis=1))
        longest = max(np.split(rows, np.flatnonzero(np.diff(rows) > SPECK * self.height) + 1), key=len)
        return int(longest[0]), int(longest[-1])

    def is_struck(self, start: float, end: float) -> bool:
        """One thin stroke runs through the middle of it all."""
        word = self.pixels[:, int(start * self.width) + 1 : int(end * self.width) - 1]
        if word.shape[1] < 0.6 * self.height:
            return False
        shares = word.mean(axis=1)
        written, full = np.flatnonzero(shares > 0.1), np.flatnonzero(shares == 1)
        if not 0 < len(full) < 0.15 * self.height:
            return False
        margin = 0.2 * (written[-1] - written[0])
        return bool(written[0] + margin < full[0] and full[-1] < written[-1] - margin)
