"""Reads the lines of a page, whichever way up it lies."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction.arranging import Area
from extraction.arranging.shapes import overlap
from extraction.recognition.cropping import with_cut_words_unsure
from extraction.recognition.flattening import Numbers, project
from extraction.recognition.marks import Mark, find_marks
from extraction.recognition.models import LINE_HEIGHT
from extraction.recognition.spelling import UNSPACED, Spelling, Word, spell

SAMPLES, SAMPLE_LENGTH = 8, 12  # so many lines tell which way is up, each by so many of its heights
LEGIBLE = 0.15  # the most doubt in a line that counts
UPRIGHT = 1.5  # a box that is so much higher than wide may hold a line that runs up or down
NARROWEST = 0.3  # of a letter, in heights of its line
SMALL_LETTER = 0.45  # the height of an o, at most
LONGEST_LINE = 200  # in its own heights, which bounds the model's memory
MOST_UNSURE_BY_BOXES = 8  # letters. A line with more is in a script that the model lacks.
IN_LETTERS = re.compile(r"[^\s□⊠☐☑☒○◉口区]{2,}|[A-WYZa-wyz\d]")  # and not marked as unsure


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
    areas = list(map(area_of, project(projection, found)))
    boxes, others = find_marks(image, projection, areas)
    for whole, area in zip(found, areas, strict=True):
        if any(area.holds(*mark.area.centre) for mark in others):
            continue
        lines = list(_parts(image, whole, area, walls))
        inner = [box for box in boxes if area.meets(box.area) and area.top < box.area.centre[1] < area.bottom]
        letters = [box for box in inner if any(_is_letter(box, line) for line in lines)]
        boxes = [box for box in boxes if box not in letters]
        if inner := [box for box in inner if box not in letters]:
            gaps = [
                box.area.grown(0.1 * area.height)._replace(top=area.top, bottom=area.bottom) for box in inner
            ]
            lines = list(_parts(image, whole, area, sorted(walls + gaps)))
        yield from lines
    yield from (_as_line(mark, areas) for mark in boxes + others)


def _parts(image: Image.Image, whole: Numbers, area: Area, walls: list[Area]) -> Iterator[Line]:
    for start, end in _between(walls, area):
        shares = (np.array([start, end, end, start]) - area.left) / area.width
        lefts, rights = whole[[0, 0, 3, 3]], whole[[1, 1, 2, 2]]
        corners = lefts + (rights - lefts) * shares[:, np.newaxis]
        spelling = with_cut_words_unsure(_spell_any_way(image, corners), image, corners)
        yield Line(area._replace(left=start, right=end), spelling)


def _is_letter(box: Mark, line: Line) -> bool:
    """Some Chinese and Hebrew letters are squares, and a small or blurred O is nearly one."""
    words, x = line.spelling.words, (box.area.centre[0] - line.area.left) / line.area.width
    if line.spelling.unsure > max(MOST_UNSURE_BY_BOXES, line.spelling.sure / 2):
        return True
    if len(set(UNSPACED.findall("".join(word.text for word in words))) - set("口区凶回図囗")) > 1:
        return True
    reach = 0.65 * box.area.width / line.area.width
    is_passed_over = not any(abs(middle - x) < reach for middle in line.spelling.middles)
    if is_passed_over and box.area.height > SMALL_LETTER * line.area.height:
        return False
    return any(word.start < x < word.end and IN_LETTERS.fullmatch(word.text) for word in words)


def _as_line(mark: Mark, areas: list[Area]) -> Line:
    """As high as the nearest text in its row."""
    x, y = mark.area.centre
    beside = [area for area in areas if not area.holds(x, y) or area.width > 1.6 * area.height] or areas
    row = min(beside, key=lambda area: 20 * abs(area.centre[1] - y) - min(0, overlap(area, mark.area)))
    return Line(mark.area._replace(top=row.top, bottom=row.bottom), Spelling([Word(mark.text, 0, 1)], 1, 0))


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
