"""Fits an image to what vendors take. A long screenshot is cut into pieces, so that it stays legible."""

import math
from collections.abc import Callable

from PIL import Image, ImageChops

from extraction.limits import PICTURE_EDGE, PICTURE_PIECES

LONG = 2.25  # as long as this, an image is more than one screen of a phone
LEGIBLE_SCALE = 2 / 3
OVERLAP = 60
LEEWAY = 120  # how far a cut may move back to fall between two lines
BAND = 10_000  # rows that OCR reads at a time, well within its time limit


def fit(image: Image.Image) -> Image.Image:
    image.thumbnail((PICTURE_EDGE, PICTURE_EDGE), Image.Resampling.LANCZOS)
    return image


def cut(image: Image.Image) -> tuple[list[Image.Image], int]:
    """The pieces in order, and how many more the rest of the image would need."""
    short, long = sorted(image.size)
    largest = min(1, PICTURE_EDGE / short)
    smallest = largest * LEGIBLE_SCALE
    if long < short * LONG or long * smallest <= PICTURE_EDGE or _is_photo(image):
        return [fit(image)], 0
    room = PICTURE_PIECES * (PICTURE_EDGE - OVERLAP - 2 * LEEWAY)
    scale = max(smallest, min(largest, room / long))
    if image.height > image.width:
        return _cut_tall(image, scale)
    mirrored, missing = _cut_tall(image.transpose(Image.Transpose.TRANSPOSE), scale)
    return [piece.transpose(Image.Transpose.TRANSPOSE) for piece in mirrored], missing


def bands_in(width: int, height: int) -> int:
    return math.ceil(height / max(BAND, LONG * width))


def draw_band(draw: Callable[[], Image.Image], number: int, count: int) -> Image.Image:
    """Bands meet between two lines, and do not overlap."""
    image = draw()
    if count == 1:
        return image
    inner = (_quietest_row(image, before=image.height * each // count) for each in range(1, count))
    edges = [0, *inner, image.height]
    return image.crop((0, edges[number], image.width, edges[number + 1]))


def _is_photo(image: Image.Image) -> bool:
    """A screen or a sheet of paper has a background, so a few shades cover much of it."""
    counts = sorted(image.resize((256, 256), Image.Resampling.NEAREST).convert("L").histogram())
    return sum(counts[-8:]) < sum(counts) / 4


def _cut_tall(image: Image.Image, scale: float) -> tuple[list[Image.Image], int]:
    width, height = max(1, round(image.width * scale)), round(image.height * scale)
    pieces: list[Image.Image] = []
    top = 0
    while len(pieces) < PICTURE_PIECES:
        bottom = min(height, top + PICTURE_EDGE)
        area = (0, top * image.height / height, image.width, bottom * image.height / height)
        piece = image.resize((width, bottom - top), Image.Resampling.LANCZOS, area)
        if bottom == height:
            return [*pieces, piece], 0
        end = _quietest_row(piece, before=piece.height)
        pieces.append(piece.crop((0, 0, width, end)))
        top += _quietest_row(piece, before=end - OVERLAP)
    return pieces, math.ceil((height - top) / PICTURE_EDGE)


def _quietest_row(piece: Image.Image, before: int) -> int:
    band = piece.crop((0, before - LEEWAY, piece.width, before)).convert("L")
    edges = ImageChops.difference(band, ImageChops.offset(band, 1, 0)).tobytes()
    busyness = [sum(edges[row * band.width : (row + 1) * band.width]) for row in range(LEEWAY)]
    return before - 1 - busyness[::-1].index(min(busyness))
