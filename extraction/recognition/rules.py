"""Finds the lines that are drawn around a table's cells."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image

from extraction import limits
from extraction.arranging import Area
from extraction.arranging.shapes import around
from extraction.recognition.flattening import Numbers

TEXT_HEIGHT = 24  # in pixels, as the page is searched
SHORTEST, THICKEST = 2 * TEXT_HEIGHT + 1, TEXT_HEIGHT // 2
FAINTEST = 14  # levels darker or lighter than what is around
MOST_RULES = 2000  # more are the grain of a photo


def find_rules(image: Image.Image, projection: Numbers, texts: list[Area]) -> list[Area]:
    """On the flattened page, where `texts` are the lines of text."""
    height = float(np.median([text.height for text in texts]))
    area = around(texts).grown(4 * height)
    scale = min(TEXT_HEIGHT / height, math.sqrt(limits.OCR_PIXELS / (area.width * area.height)))
    zoom = np.array([[scale, 0, -scale * area.left], [0, scale, -scale * area.top], [0, 0, 1]])
    ink = _thin_ink(image, zoom @ projection, area, scale)
    found = [*_strokes(ink, (1, SHORTEST)), *_strokes(ink, (SHORTEST, 1))]
    if len(found) > MOST_RULES:
        return []
    rules = np.array(found).reshape(-1, 4) / scale + (area.left, area.top) * 2
    edges = np.array([text.grown(height / 8) for text in texts])
    return [Area(*rule.tolist()) for rule in rules if not _is_within(rule, edges)]


def _thin_ink(image: Image.Image, projection: Numbers, area: Area, scale: float) -> MatLike:
    factor = max(1, round(1 / scale))  # averaged first, or a hairline would fall between the samples
    grey = np.asarray(image.convert("L").reduce(factor))
    size = math.ceil(area.width * scale), math.ceil(area.height * scale)
    matrix = projection @ np.diag([factor, factor, 1])
    flat = cv2.warpPerspective(grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return cv2.threshold(cv2.absdiff(flat, cv2.medianBlur(flat, 21)), FAINTEST, 1, cv2.THRESH_BINARY)[1]


def _strokes(ink: MatLike, shape: tuple[int, int]) -> Iterator[tuple[int, int, int, int]]:
    straight = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
    for outline in cv2.findContours(straight, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        if min(width, height) <= THICKEST:
            yield x, y, x + width, y + height


def _is_within(rule: Numbers, edges: Numbers) -> bool:
    """Then it is an underline, or the stem of a large letter."""
    return bool(((edges[:, :2] <= rule[:2]) & (rule[2:] <= edges[:, 2:])).all(axis=1).any())
