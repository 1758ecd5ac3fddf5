"""Finds the words that the edge of the image cuts through. Half a comma is read as a point, and surely."""

import numpy as np
from PIL import Image

from extraction.recognition.flattening import Numbers
from extraction.recognition.ink import inked
from extraction.recognition.spelling import Spelling


def with_cut_words_unsure(spelling: Spelling, image: Image.Image, corners: Numbers) -> Spelling:
    """`corners` are those of its line, from the top left one."""
    left, top = np.maximum(corners.min(axis=0) - 3, 0).astype(int).tolist()
    right, bottom = np.minimum(corners.max(axis=0) + 4, image.size).astype(int).tolist()
    at_edge = (left == 0, top == 0, right == image.width, bottom == image.height)
    if not any(at_edge) or not spelling.words or right <= left or bottom <= top:
        return spelling
    ink = inked(image.crop((left, top, right, bottom)))
    run_x, run_y = corners[1] - corners[0]
    words = list(spelling.words)
    for side, inwards in enumerate((ink.T, ink, ink.T[::-1], ink[::-1])):
        if not at_edge[side] or inwards[0].mean() > 0.9:  # a frame
            continue
        along, across = (run_x, run_y) if side % 2 else (run_y, run_x)
        if abs(along) > abs(across):
            words = [word.doubted() for word in words] if inwards[0].any() else words
            continue
        end = -1 if (across > 0) == (side > 1) else 0
        # A number may have been cut between two of its digits.
        depth = min(ink.shape) // 8 if any(map(str.isdigit, words[end].text)) else 0
        if inwards[: depth + 1].any():
            words[end] = words[end].doubted()
    return spelling._replace(words=words)
