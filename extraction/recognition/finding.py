"""Finds the lines of text in an image of any size and shape."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from PIL import Image
from rapidocr.ch_ppocr_det.utils import DBPostProcess

from extraction import limits
from extraction.recognition import models
from extraction.recognition.models import Floats

SHORT_EDGE = 1280  # a page is searched at this size, and then read at its own
TILE, TILE_MARGIN = 896, 32


def find_lines(image: Image.Image) -> list[Floats]:
    """Each line's four corners, clockwise from the top left one."""
    scale = min(1, SHORT_EDGE / min(image.size), math.sqrt(limits.OCR_PIXELS / math.prod(image.size)))
    small = image.resize((math.ceil(image.width * scale), math.ceil(image.height * scale)))
    outline = DBPostProcess(box_thresh=0.5, unclip_ratio=1.6, use_dilation=True, max_candidates=10**6)
    corners, _ = outline(_text_chances(small)[np.newaxis, np.newaxis], (image.height, image.width))
    return list(corners)


def _text_chances(image: Image.Image) -> Floats:
    """Tile by tile, since the model's memory grows with its input."""
    chances = np.zeros((image.height, image.width), np.float32)
    for (left, right), (top, bottom) in itertools.product(_spans(image.width), _spans(image.height)):
        x, y = max(0, left - TILE_MARGIN), max(0, top - TILE_MARGIN)
        far_corner = min(image.width, right + TILE_MARGIN), min(image.height, bottom + TILE_MARGIN)
        tile = models.text_chances(image.crop((x, y, *far_corner)))
        chances[top:bottom, left:right] = tile[top - y : bottom - y, left - x : right - x]
    return chances


def _spans(length: int) -> Iterator[tuple[int, int]]:
    count = math.ceil(length / TILE)
    return itertools.pairwise(length * number // count for number in range(count + 1))
