"""Turns the picture of a page into blocks."""

import numpy as np
from PIL import Image

from extraction.content import Block, Box
from extraction.recognition.legibility import legible
from extraction.recognition.lines import Line, angle_of, read_lines, size_of


def read(image: Image.Image) -> list[Block]:
    """Their boxes are in fractions of the image."""
    lines = legible(read_lines(image))
    return [_block(row, image) for row in _rows(lines)] if lines else []


def _rows(lines: list[Line]) -> list[list[Line]]:
    upright = np.exp(-1j * angle_of(lines))

    def middle(line: Line) -> complex:
        return complex(complex(*line.corners.mean(axis=0)) * upright)

    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: middle(line).imag):
        if not rows or (middle(line) - middle(rows[-1][0])).imag > size_of(line.corners)[1] / 2:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: middle(line).real) for row in rows]


def _block(row: list[Line], image: Image.Image) -> Block:
    corners = np.concatenate([line.corners for line in row]) / image.size
    text = " ".join(word.text for line in row for word in line.spelling.words)
    return Block(text, box=Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()))
