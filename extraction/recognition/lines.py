"""Reads the lines of a page, whichever way up it lies, and says where each would be on an upright page."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction.recognition.finding import find_lines
from extraction.recognition.models import LINE_HEIGHT, Floats
from extraction.recognition.spelling import Spelling, spell

SAMPLES, SAMPLE_LENGTH = 5, 12  # so many lines tell which way is up, each by so many of its heights
UPRIGHT = 1.5  # a box that is so much higher than wide holds a line that runs up or down
LONGEST_LINE = 150  # in its own heights, which bounds the model's memory


class Line(NamedTuple):
    corners: Floats  # in the image, clockwise from the top left one as the page is read
    spelling: Spelling


def read_lines(image: Image.Image) -> list[Line]:
    found = find_lines(image)
    turns = _quarter_turns(image, found)
    return [_read(image, np.roll(corners, -turns, axis=0)) for corners in found]


def angle_of(lines: list[Line]) -> float:
    """By how much the page is turned clockwise, in radians. Long lines tell it best."""
    directions = np.array([complex(*(line.corners[1] - line.corners[0])) for line in lines])
    roughly = directions.sum()
    angles = np.angle(directions / roughly)
    median = np.quantile(angles, 0.5, weights=np.abs(directions) ** 2, method="inverted_cdf")
    return float(np.angle(roughly) + median)


def size_of(corners: Floats) -> tuple[float, float]:
    return math.dist(corners[0], corners[1]), math.dist(corners[0], corners[3])


def _quarter_turns(image: Image.Image, found: list[Floats]) -> int:
    """Whichever way the model reads the most letters."""
    sizes = list(map(size_of, found))
    is_sideways = sum(height - width for width, height in sizes) > 0

    def letters_read(turns: int) -> int:
        turned = [np.roll(corners, -turns, axis=0) for corners in found]
        longest = sorted(turned, key=lambda corners: -size_of(corners)[0])[:SAMPLES]
        lines = [_cut_out(image, corners) for corners in longest]
        starts = [
            line.crop((0, 0, min(line.width, SAMPLE_LENGTH * line.height), line.height)) for line in lines
        ]
        return sum(spelling.sure - spelling.unsure for spelling in map(spell, starts))

    # A lone digit is higher than wide, and "69" reads both ways, so upright wins a close call.
    scores = {turns: letters_read(turns) for turns in ((0, 1, 3) if is_sideways else (0, 2))}
    scores[0] += 2
    return max(scores, key=scores.__getitem__)


def _read(image: Image.Image, corners: Floats) -> Line:
    """A line may run another way than its page, as the label of a chart's axis does."""
    width, height = size_of(corners)
    ways = (0, 1, 3) if height > UPRIGHT * width else (0,)
    spellings = [spell(_cut_out(image, np.roll(corners, -turns, axis=0))) for turns in ways]
    # A lone digit is higher than wide too, so another way has to read more than one letter.
    better = [spelling for spelling in spellings[1:] if spelling.sure > 1]
    return Line(corners, max([spellings[0], *better], key=lambda spelling: spelling.sure - spelling.unsure))


def _cut_out(image: Image.Image, corners: Floats) -> Image.Image:
    width, height = size_of(corners)
    scale = min(1, 2 * LINE_HEIGHT / height)
    size = math.ceil(min(width, LONGEST_LINE * height) * scale), math.ceil(height * scale)
    anticlockwise = corners[[0, 3, 2, 1]].ravel().tolist()
    return image.transform(size, Image.Transform.QUAD, anticlockwise, Image.Resampling.BICUBIC)
