"""Finds the lines that are drawn around a table's cells."""

from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image

from extraction.arranging import Area
from extraction.recognition.flat import FlatPage
from extraction.recognition.flattening import Numbers

TEXT_HEIGHT = 24  # in pixels, as the page is searched
SHORTEST, THICKEST = 2 * TEXT_HEIGHT + 1, TEXT_HEIGHT // 2
FAINTEST = 14  # levels darker or lighter than what is around
MOST_RULES = 2000  # more are the grain of a photo


def find_rules(image: Image.Image, projection: Numbers, texts: list[Area]) -> list[Area]:
    """On the flattened page, where `texts` are the lines of text."""
    page = FlatPage(image, projection, texts, TEXT_HEIGHT)
    ink = cv2.threshold(page.contrast, FAINTEST, 1, cv2.THRESH_BINARY)[1]
    found = [*_strokes(ink, (1, SHORTEST)), *_strokes(ink, (SHORTEST, 1))]
    if len(found) > MOST_RULES:
        return []
    edges = np.array([text.grown(page.height / 8) for text in texts])
    rules = [page.area_of(*stroke) for stroke in found]
    return [rule for rule in rules if not _is_within(np.array(rule), edges)]


def _strokes(ink: MatLike, shape: tuple[int, int]) -> Iterator[tuple[int, int, int, int]]:
    straight = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    for outline in cv2.findContours(straight, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if min(width, height) <= THICKEST:
            yield x, y, width, height


def _is_within(rule: Numbers, edges: Numbers) -> bool:
    """Then it is an underline, or the stem of a large letter."""
    return bool(((edges[:, :2] <= rule[:2]) & (rule[2:] <= edges[:, 2:])).all(axis=1).any())
