"""Reads the lines of a page, whichever way up it lies."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction.arranging import Area
from extraction.recognition.flattening import Numbers, project
from extraction.recognition.models import LINE_HEIGHT
from extraction.recognition.spelling import Spelling, spell

SAMPLES, SAMPLE_LENGTH = 8, 12  # so many lines tell which way is up, each by so many of its heights
LEGIBLE = 0.15  # the most doubt in a line that counts
UPRIGHT = 1.5  # a box that is so much higher than wide may hold a line that runs up or down
NARROWEST = 0.3  # of a letter, in heights of its line
LONGEST_LINE = 200  # in its own heights, which bounds the model's memory


class Line(NamedTuple):
    area: Area  # on the flattened page
    spelling: Spelling


def right_way_up(image: Image.Image, found: Numbers) -> Numbers:
    """The same corners, each four starting from the top left one as the page is read."""
    is_sideways = sum(height - width for width, height in map(_size, found)) > 0
    # Short lines too: on a page in a script that the model lacks, only the numbers tell.
    samples = sorted(found, key=lambda corners: -max(_size(corners)))[:: math.ceil(len(found) / SAMPLES)]

    def letters_read(turns: int) -> int:
        lines = [_cut_out(image, corners) for corners in np.roll(samples, -turns, axis=1)]
        starts = [
            each.crop((0, 0, min(each.width, SAMPLE_LENGTH * each.height), each.height)) for each in lines
        ]
        return sum(spelling.sure for spelling in map(spell, starts) if spelling.doubt <= LEGIBLE)

    # A lone digit is higher than wide, and "69" reads both ways, so upright wins a close call.
    scores = {turns: letters_read(turns) for turns in ((0, 1, 3) if is_sideways else (0, 2))}
    scores[0] += 2
    return np.roll(found, -max(scores, key=scores.__getitem__), axis=1)


def read_lines(image: Image.Image, found: Numbers, projection: Numbers, rules: list[Area]) -> Iterator[Line]:
    walls = sorted(rule for rule in rules if rule.height > rule.width)
    for whole in found:
        area = area_of(project(projection, whole))
        for start, end in _between(walls, area):
            shares = (np.array([start, end, end, start]) - area.left) / area.width
            lefts, rights = whole[[0, 0, 3, 3]], whole[[1, 1, 2, 2]]
            corners = lefts + (rights - lefts) * shares[:, np.newaxis]
            yield Line(area._replace(left=start, right=end), _spell_any_way(image, corners))


def area_of(corners: Numbers) -> Area:
    left, right = sorted((corners[[0, 3], 0].mean(), corners[[1, 2], 0].mean()))
    top, bottom = sorted((corners[[0, 1], 1].mean(), corners[[2, 3], 1].mean()))
    return Area(float(left), float(top), float(max(right, left + 1)), float(max(bottom, top + 1)))


def _between(walls: list[Area], area: Area) -> Iterator[tuple[float, float]]:
    """In narrow cells, the model would read 1200 and 5000 as one number, and their wall as a 1."""
    start, slack = area.left, area.height / 4
    for wall in walls:
        if wall.meets(area) and wall.top < area.top + slack and area.bottom - slack < wall.bottom:
            if wall.left - start > NARROWEST * area.height:
                yield start, wall.left
            start = wall.right
    if start == area.left or area.right - start > NARROWEST * area.height:
        yield start, area.right


def _spell_any_way(image: Image.Image, corners: Numbers) -> Spelling:
    """A line may run another way than its page, as the label of a chart's axis does."""
    width, height = _size(corners)
    spelling = spell(_cut_out(image, corners))
    if height < UPRIGHT * width:
        return spelling
    turned = [spell(_cut_out(image, np.roll(corners, turns, axis=0))) for turns in (1, -1)]
    # A lone digit is higher than wide too, so another way has to read more than one letter.
    return max([spelling, *(each for each in turned if each.sure > 1)], key=lambda each: each.score)


def _size(corners: Numbers) -> tuple[float, float]:
    return max(1, math.dist(corners[0], corners[1])), max(1, math.dist(corners[0], corners[3]))


def _cut_out(image: Image.Image, corners: Numbers) -> Image.Image:
    width, height = _size(corners)
    rows = min(max(math.ceil(height), LINE_HEIGHT), 2 * LINE_HEIGHT)
    size = math.ceil(rows * min(width / height, LONGEST_LINE)), rows
    anticlockwise = corners[[0, 3, 2, 1]].ravel().tolist()
    return image.transform(size, Image.Transform.QUAD, anticlockwise, Image.Resampling.BICUBIC)
