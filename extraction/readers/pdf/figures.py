"""Finds the pictures, charts and drawings on a page."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from extraction.arranging.shapes import Area, around, clusters
from extraction.content import Omission
from extraction.readers.pdf.calls import text_from
from extraction.readers.pdf.graphics import Graphics, Picture, Shape
from extraction.readers.pdf.marks import WordIndex

SMALLEST_PICTURE = (8, 36)  # in points: anything with a shorter short or long edge is an icon or a rule
SMALLEST_DRAWING = 36
LETTER_CORNERS = 100  # so many in filled curves may be a few letters that are drawn as outlines
DEEPEST_TAG = 50


class Figure(NamedTuple):
    area: Area
    omission: Omission
    may_hold_text: bool
    is_lettering: bool  # nothing but text that is drawn as outlines
    identity: object  # the same for a repeat of it
    marks: set[int]


def figures_of(graphics: Graphics, index: WordIndex, page: Area) -> Iterator[Figure]:
    # Scanners and printer drivers cut one picture into strips or layers.
    pictures = [picture for picture in graphics.pictures if picture.area.meets(page)]
    for group in clusters([picture.area for picture in pictures], 0.5):
        yield from _picture([pictures[at] for at in group], page)
    shapes = [
        shape for shape in graphics.shapes if shape.area.meets(page) and not _is_backdrop(shape, index, page)
    ]
    for group in clusters([shape.area for shape in shapes], 24):
        yield from _drawing([shapes[at] for at in group], page)


def _picture(parts: list[Picture], page: Area) -> Iterator[Figure]:
    area = _clipped(around(part.area for part in parts), page)
    short, long = sorted((area.width, area.height))
    if (
        short >= SMALLEST_PICTURE[0]
        and long >= SMALLEST_PICTURE[1]
        and sum(math.prod(part.pixels) for part in parts) > 256
    ):
        yield Figure(
            area,
            Omission.PICTURE,
            True,
            False,
            frozenset(part.checksum for part in parts),
            {part.mark for part in parts},
        )


def _is_backdrop(shape: Shape, index: WordIndex, page: Area) -> bool:
    """Such as the shading of a cell, or a frame with round corners."""
    if shape.is_rectangle and (not shape.is_filled or shape.area.width > page.width / 2):
        return True
    return (shape.is_rectangle or 12 < shape.corners < 60) and bool(index.within(shape.area))


def _drawing(shapes: list[Shape], page: Area) -> Iterator[Figure]:
    area = _clipped(around(shape.area for shape in shapes), page)
    letters = [
        shape
        for shape in shapes
        if shape.corners > 8 and (shape.is_filled or shape.area.height < SMALLEST_DRAWING)
    ]
    has_letters = (
        sum(shape.corners for shape in letters) >= LETTER_CORNERS and area.width > 20 and area.height > 4
    )
    is_lettering = has_letters and all(
        shape.is_filled and shape.area.height < SMALLEST_DRAWING for shape in shapes
    )
    bars = {(round(shape.area.width), round(shape.area.height)) for shape in shapes}
    is_drawn = not all(shape.is_rectangle for shape in shapes) or len(bars) > 2
    if has_letters or (is_drawn and min(area.width, area.height) >= SMALLEST_DRAWING):
        identity = hash(tuple(round(edge) for shape in shapes for edge in shape.area))
        yield Figure(
            area, Omission.DRAWING, has_letters, is_lettering, identity, {shape.mark for shape in shapes}
        )


def density(graphics: Graphics, area: Area) -> float:
    """The pixels per point of the finest picture in an area, and at least 1. It is 0 amid curves."""
    if any(shape.area.meets(area) and not shape.is_rectangle for shape in graphics.shapes):
        return 0
    pictures = [picture for picture in graphics.pictures if picture.area.meets(area)]
    return max(
        (max(max(each.pixels) / max(each.area.width, each.area.height, 1), 1) for each in pictures), default=0
    )


def _clipped(area: Area, page: Area) -> Area:
    return Area(*map(max, area[:2], page[:2]), *map(min, area[2:], page[2:]))


def descriptions(page: pypdfium2.PdfPage) -> dict[int, str]:
    """The alternative texts in a page's tags, by the marks of what they describe."""
    tree = pdfium.FPDF_StructTree_GetForPage(page)
    tops = [
        pdfium.FPDF_StructTree_GetChildAtIndex(tree, at)
        for at in range(pdfium.FPDF_StructTree_CountChildren(tree))
    ]
    found = {mark: text for top in tops if top for mark, text in _described(top, 0)}
    pdfium.FPDF_StructTree_Close(tree)
    return found


def _described(tag: Any, depth: int) -> Iterator[tuple[int, str]]:
    text = text_from(pdfium.FPDF_StructElement_GetAltText, tag).strip()
    for at in range(pdfium.FPDF_StructElement_CountChildren(tag)):
        if text and (mark := pdfium.FPDF_StructElement_GetChildMarkedContentID(tag, at)) >= 0:
            yield mark, text
        elif depth < DEEPEST_TAG and (child := pdfium.FPDF_StructElement_GetChildAtIndex(tag, at)):
            yield from _described(child, depth + 1)
