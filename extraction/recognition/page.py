"""Turns the picture of a page into blocks."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from statistics import median

import numpy as np
from PIL import Image

from extraction.arranging import Area, Pages, Word, finish
from extraction.content import Block, Box
from extraction.recognition.finding import find_lines, without_overlaps
from extraction.recognition.flattening import Numbers, flattening, project
from extraction.recognition.legibility import UNREADABLE, legible
from extraction.recognition.lines import Line, area_of, read_lines, right_way_up
from extraction.recognition.rules import find_rules

FONT_SIZE, BASELINE = 0.8, 0.25  # in heights of a line's box, the latter from its middle
BODY = 1.35  # a box's height depends on its letters, so only one that differs by more has another size
UNREADABLE_RUN = re.compile(r"{0}(?:\s{0})+".format(re.escape(UNREADABLE)))
UNSURE_RUN = re.compile(r"(?:\[Unsure: [^\]]*\] ?){2,}")


def read(image: Image.Image) -> list[Block]:
    """Their boxes are in fractions of the image."""
    found = find_lines(image)
    if not len(found):
        return []
    corners = right_way_up(image, found)
    projection = flattening(corners)
    rules = find_rules(image, projection, list(map(area_of, project(projection, corners))))
    corners = without_overlaps(corners, projection)
    lines = legible(list(read_lines(image, corners, projection, rules)))
    if not lines:
        return []
    body = median(line.area.height for line in lines for _ in line.spelling.words)
    starts = sorted(_x(line, line.spelling.words[0].start) for line in lines)
    rows = _rows([_words(line, body, starts) for line in lines])
    passages = Pages().arrange([word for row in rows for phrase in row for word in phrase], rules)
    return [
        replace(block, markdown=_with_marks_joined(block.markdown), box=_box(passage.area, projection, image))
        for passage, block in zip(passages, finish(passages), strict=True)
    ]


def _words(line: Line, body: float, starts: list[float]) -> list[Word]:
    """`starts` are where the page's lines start. A column does where several of them do."""
    area = line.area
    height = min(area.width, area.height)
    if 1 / BODY < height / body < BODY or line.spelling.sure < 3:
        height = body
    baseline = area.centre[1] + BASELINE * height
    words = []
    for word in line.spelling.words:
        left, right = _x(line, word.start), _x(line, word.end)
        words.append(
            Word(word.text, left, right, baseline, FONT_SIZE * height, spaced=True, struck=word.struck)
        )
    for spelled, (before, after) in zip(line.spelling.words, pairwise(words), strict=False):
        aligned = bisect(starts, after.left + height / 4) - bisect(starts, after.left - height / 4)
        if spelled.is_loose and aligned < 2:
            before.right += 0.6 * (after.left - before.right)
    return words


def _x(line: Line, share: float) -> float:
    return line.area.left + share * line.area.width


def _rows(phrases: list[list[Word]]) -> Iterator[list[list[Word]]]:
    """Row by row and from the left. Neighbours are levelled, or one would seem to be raised."""
    rows: list[list[list[Word]]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase[0].baseline):
        if not rows or phrase[0].baseline - rows[-1][0][0].baseline > 0.4 * phrase[0].size:
            rows.append([])
        rows[-1].append(phrase)
    for row in rows:
        row.sort(key=lambda phrase: phrase[0].left)
        for before, phrase in pairwise(row):
            if phrase[0].left - before[-1].right < before[-1].size:
                phrase[:] = [
                    replace(each, baseline=before[0].baseline, size=before[0].size) for each in phrase
                ]
        yield row


def _with_marks_joined(markdown: str) -> str:
    markdown = UNREADABLE_RUN.sub(UNREADABLE, markdown)
    return UNSURE_RUN.sub(lambda run: re.sub(r"\]( ?)\[Unsure: ", r"\1", run[0]), markdown)


def _box(area: Area, projection: Numbers, image: Image.Image) -> Box:
    corners = np.array(list(product((area.left, area.right), (area.top, area.bottom))))
    shares = (project(np.linalg.inv(projection), corners) / image.size).clip(0, 1)
    return Box(*shares.min(axis=0).tolist(), *shares.max(axis=0).tolist())
