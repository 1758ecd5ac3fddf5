"""Finds the lines of text in an image of any size and shape."""

import itertools
import math
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from extraction import limits
from extraction.arranging.shapes import Area, around, overlap
from extraction.recognition import models
from extraction.recognition.flattening import Numbers, project
from extraction.recognition.lines import area_of
from extraction.recognition.models import Floats

SHORT_EDGE = 1280  # a page is searched at this size, and then read at its own
MOST_ZOOM = 1.6  # a lone 1 on a screen is missed at its own size
THICKEST_LINE = 100  # in pixels, as the model sees it
BLANK = 16  # levels between the darkest and the lightest pixel
TILE, TILE_MARGIN = 896, 32
SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def find_lines(image: Image.Image) -> Floats:
    """Each line's four corners, clockwise from the top left one."""
    scale = min(MOST_ZOOM, SHORT_EDGE / min(image.size), math.sqrt(limits.OCR_PIXELS / math.prod(image.size)))
    found = _boxes(image, scale)
    return _with_room(np.array(found)) if found else np.empty((0, 4, 2), np.float32)


def _boxes(image: Image.Image, scale: float) -> list[Floats]:
    """The model finds very large letters in pieces and strips, so it looks at those from further away."""
    found = _boxes_at(image, scale)
    large = [box for box in found if _thickness(box) * scale > THICKEST_LINE]
    for whole in _boxes(image, scale / 2.5) if large else []:
        if any(_is_piece(box, whole) for box in large):
            found = [box for box in found if not _is_piece(box, whole)] + [whole]
    return found


def _thickness(box: Floats) -> float:
    return min(math.dist(box[0], box[1]), math.dist(box[0], box[3]))


def _is_piece(box: Floats, whole: Floats) -> bool:
    """And not small print beside it."""
    is_inside = cv2.pointPolygonTest(whole, box.mean(axis=0).tolist(), measureDist=False) > 0
    return is_inside and 0.3 < _thickness(box) / max(_thickness(whole), 1) < 1.6


def _boxes_at(image: Image.Image, scale: float) -> list[Floats]:
    small = image.resize((math.ceil(image.width * scale), math.ceil(image.height * scale)))
    outline = DBPostProcess(
        thresh=0.2, box_thresh=0.3, unclip_ratio=1.6, use_dilation=True, max_candidates=10**6
    )
    corners, _ = outline(_text_chances(small)[np.newaxis, np.newaxis], (image.height, image.width))
    return list(np.array(corners, np.float32))


def _with_room(found: Floats) -> Floats:
    """A lone digit or dash is boxed tightly and askew. It is read better in a square as high as a line."""
    sides = np.linalg.norm(found[:, [1, 3]] - found[:, :1], axis=2)
    height = np.quantile(
        sides.min(axis=1), 0.5, weights=sides.max(axis=1) / sides.min(axis=1), method="inverted_cdf"
    )
    is_small = sides.max(axis=1) < 0.9 * height
    found[is_small] = found[is_small].mean(axis=1, keepdims=True) + SQUARE * 0.9 * height
    return found


def without_overlaps(found: Numbers, projection: Numbers) -> Numbers:
    """Large letters are found in pieces whose boxes overlap, so that some would be read twice."""
    kept: list[tuple[Area, Numbers]] = []
    for corners in sorted(found, key=lambda corners: -area_of(project(projection, corners)).height):
        area = area_of(project(projection, corners))
        while pieces := [at for at, (other, _) in enumerate(kept) if _are_one_line(area, other)]:
            area = around([area, *(kept.pop(at)[0] for at in reversed(pieces))])
            corners = project(np.linalg.inv(projection), area.centre + SQUARE * (area.width, area.height))
        kept.append((area, corners))
    return np.array([corners for _, corners in kept])


def _are_one_line(one: Area, other: Area) -> bool:
    if not one.meets(other) or min(each.height / each.width for each in (one, other)) > 2.5:
        return False  # the latter are lines that run upwards, side by side
    small, large = sorted((one, other), key=lambda area: area.height)
    shift = abs(small.centre[1] - large.centre[1]) / large.height
    if small.height > 0.6 * large.height:
        return shift < 0.25
    return shift < 0.3 and overlap(small, large) > small.width / 2


def _text_chances(image: Image.Image) -> Floats:
    """Tile by tile, since the model's memory grows with its input."""
    chances = np.zeros((image.height, image.width), np.float32)
    for (left, right), (top, bottom) in itertools.product(_spans(image.width), _spans(image.height)):
        x, y = max(0, left - TILE_MARGIN), max(0, top - TILE_MARGIN)
        far_corner = min(image.width, right + TILE_MARGIN), min(image.height, bottom + TILE_MARGIN)
        tile = image.crop((x, y, *far_corner))
        if np.ptp(np.asarray(tile), axis=(0, 1)).max() > BLANK:  # the model takes a blank for one huge letter
            found = models.text_chances(tile)
            chances[top:bottom, left:right] = found[top - y : bottom - y, left - x : right - x]
    return chances


def _spans(length: int) -> Iterator[tuple[int, int]]:
    count = math.ceil(length / TILE)
    return itertools.pairwise(length * number // count for number in range(count + 1))
