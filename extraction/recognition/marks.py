"""Finds what the models pass over or misread: tick boxes, and a dash or a tick that stands alone."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image

from extraction import notation
from extraction.arranging import Area
from extraction.recognition import models
from extraction.recognition.flat import FlatPage
from extraction.recognition.flattening import Numbers

TEXT_HEIGHT = 40  # in pixels, as the page is searched. The sizes below are in these pixels too.
SMALLEST_BOX, LARGEST_BOX = 15, 64
CLEARANCE = 12  # around what stands alone
MOST_MARKS = 300  # of a kind. More are a pattern.
TICKS = "✓✔√VvXx\N{MULTIPLICATION SIGN}✕✘"


class Mark(NamedTuple):
    area: Area  # on the flattened page
    text: str


def find_marks(image: Image.Image, projection: Numbers, texts: list[Area]) -> tuple[list[Mark], list[Mark]]:
    """The tick boxes, and the other marks. Each is in a row with some text."""
    page = FlatPage(image, projection, texts, TEXT_HEIGHT)
    level, ink = cv2.threshold(page.contrast, 0, 1, cv2.THRESH_OTSU)
    faint = cv2.threshold(page.contrast, 0.6 * level, 1, cv2.THRESH_BINARY)[1]  # a thin grey outline
    boxes = list(_boxes(page, ink))
    for button in [*_buttons(page, ink), *_buttons(page, faint)][: 2 * MOST_MARKS]:
        if not any(box.area.meets(button.area) for box in boxes):
            boxes.append(button)
    boxes = [box for box in boxes if _is_in_a_row(box.area, texts)]
    others = [
        mark for mark in _lone_marks(page, ink, texts) if not any(b.area.meets(mark.area) for b in boxes)
    ]
    return boxes, others


def _is_in_a_row(area: Area, texts: list[Area]) -> bool:
    return any(abs(text.centre[1] - area.centre[1]) < 0.3 * text.height for text in texts)


def _shapes(ink: MatLike) -> list[list[int]]:
    """The left, top, width and height of each."""
    shapes: list[list[int]] = cv2.connectedComponentsWithStats(ink)[2][1:, :4].tolist()
    return shapes


def _boxes(page: FlatPage, ink: MatLike) -> Iterator[Mark]:
    """Only straight strokes count, since a tick may run over the box's sides."""
    across, down = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, SMALLEST_BOX), (SMALLEST_BOX, 1))
    )
    straight = cv2.bitwise_or(across, down)
    squares = [
        (x, y, width, height)
        for x, y, width, height in _shapes(straight)
        if SMALLEST_BOX <= width <= LARGEST_BOX
        and 0.8 < width / height < 1.25
        and _is_frame(straight[y : y + height, x : x + width])
        and _stands_apart(ink[y + height // 4 : y + height * 3 // 4], x, width)
    ]
    for x, y, width, height in squares[:MOST_MARKS]:
        rim = round(0.22 * width)
        inside = np.s_[y + rim : y + height - rim, x + rim : x + width - rim]
        if text := _state(float(ink[inside].mean()), page.grey[y : y + height, x : x + width]):
            yield Mark(page.area_of(x, y, width, height), text)


def _buttons(page: FlatPage, ink: MatLike) -> Iterator[Mark]:
    """A ring, empty or with a dot, or a box with round corners. A zero is higher than wide."""
    for x, y, width, height in _shapes(ink):
        is_round = SMALLEST_BOX <= width <= LARGEST_BOX and abs(width - height) < 0.08 * width
        if is_round and _stands_apart(ink[y : y + height], x, width):
            radius = np.hypot(*np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height)))
            shape, grey = (each[y : y + height, x : x + width] for each in (ink, page.grey))
            thick = cv2.dilate(shape, np.ones((3, 3), np.uint8))  # a thin ring is easily missed
            ring, outside = thick[abs(radius - 0.93) < 0.05].mean(), shape[radius > 1.15].mean()
            dot = abs(grey[radius < 0.3] - grey[radius > 1.15].mean()) > np.ptp(grey) / 2
            if outside > 0.25 and _has_sides(shape, 0.7) and shape.mean() < 0.9:
                yield Mark(page.area_of(x, y, width, height), _state(float(shape[radius < 0.6].mean()), grey))
            elif (
                ring > 0.95 and outside < 0.05 and shape[radius < 0.9].mean() < 0.9 and dot.all() == dot.any()
            ):
                yield Mark(
                    page.area_of(x, y, width, height), notation.TICKED if dot.all() else notation.UNTICKED
                )


def _is_frame(shape: MatLike) -> bool:
    """A stroke runs all along each side, as it does not in a D or an O."""
    rim = max(2, len(shape) // 9)
    corners = (shape[:rim, :rim], shape[:rim, -rim:], shape[-rim:, :rim], shape[-rim:, -rim:])
    return _has_sides(shape, 0.82) and sum(each.mean() > 0.3 for each in corners) > 2 and shape.mean() < 0.85


def _has_sides(shape: MatLike, share: float) -> bool:
    sides = (shape[:4], shape[-4:], shape.T[:4], shape.T[-4:])
    return all(side.mean(axis=1).max() > share for side in sides)


def _stands_apart(rows: MatLike, x: int, width: int) -> bool:
    room = width // 5
    return not (rows[:, max(x - room, 0) : x - 1].any() or rows[:, x + width + 1 : x + width + room].any())


def _state(inked: float, grey: MatLike) -> str:
    if inked < 0.02:
        return notation.UNTICKED
    rim = len(grey) // 8
    written = _read(grey[rim:-rim, rim:-rim])
    if written.isascii() and written.isalnum() and written not in TICKS:  # a field for one digit or letter
        return notation.remark("Unsure", f"{notation.TICKED} or {written}")
    return notation.TICKED if inked > 0.1 else notation.remark("Unsure", notation.TICKED)


def _read(grey: MatLike) -> str:
    letters = models.read_letters(Image.fromarray(grey))
    return "".join(letter.text for letter in letters if letter.confidence > 0.5).strip()


def _lone_marks(page: FlatPage, ink: MatLike, texts: list[Area]) -> Iterator[Mark]:
    near = cv2.dilate(ink, np.ones((CLEARANCE // 2 + 1, CLEARANCE + 1), np.uint8))
    lone = [each for each in _shapes(near) if CLEARANCE + 4 < each[2] < LARGEST_BOX and each[3] < LARGEST_BOX]
    for x, y, width, height in lone:
        left, top, across, down = cv2.boundingRect(ink[y : y + height, x : x + width])
        area = page.area_of(x + left, y + top, across, down)
        holders = [text for text in texts if text.holds(*area.centre)]
        own = ink[y : y + height, x : x + width].sum()
        if any(_ink_in(page, ink, text) > 1.1 * own for text in holders) or not _is_in_a_row(area, texts):
            continue
        if down <= 6 and across > 1.7 * down:
            yield Mark(area, "-" if across < 14 else "\N{EN DASH}")
        elif min(across, down) >= SMALLEST_BOX and not holders:
            written = _read(page.grey[y : y + height, x : x + width])
            if written and written in TICKS:
                yield Mark(area, notation.remark("Unsure", written))


def _ink_in(page: FlatPage, ink: MatLike, text: Area) -> int:
    """Clear of the lines above and below."""
    left, right = (max(0, round((x - page.area.left) * page.scale)) for x in (text.left, text.right))
    middle, reach = round((text.centre[1] - page.area.top) * page.scale), round(text.height * page.scale / 4)
    return int(ink[middle - reach : middle + reach, left:right].sum())
