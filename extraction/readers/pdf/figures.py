"""Finds the pictures, charts and drawings on a page."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from extraction.arranging.shapes import Area, Phrase, around, clusters
from extraction.content import Omission
from extraction.readers.pdf import charts
from extraction.readers.pdf.calls import text_from
from extraction.readers.pdf.graphics import Graphics, Picture, Shape
from extraction.readers.pdf.marks import WordIndex

SMALLEST_PICTURE = (8, 36)  # in points: anything with a shorter short or long edge is an icon or a rule
SMALLEST_DRAWING = 36
LETTER_CORNERS = 100  # so many in filled curves may be a few letters that are drawn as outlines
MOST_FRAMES = 30  # more are the cells of a table
DEEPEST_TAG = 50


class Figure(NamedTuple):
    area: Area
    omission: Omission
    may_hold_text: bool
    is_lettering: bool  # nothing but text that is drawn as outlines
    identity: object  # the same for a repeat of it
    marks: set[int]
    labels: Sequence[Phrase] = ()  # of a chart


def figures_of(graphics: Graphics, index: WordIndex, page: Area) -> Iterator[Figure]:
    # Scanners and printer drivers cut one picture into strips or layers.
    pictures = [picture for picture in graphics.pictures if picture.area.meets(page)]
    for group in clusters([picture.area for picture in pictures], 0.5):
        yield from _picture([pictures[at] for at in group], page)
    shapes = [
        shape for shape in graphics.shapes if shape.area.meets(page) and not _is_backdrop(shape, index, page)
    ]
    groups = [[shapes[at] for at in group] for group in clusters(_with_bars_joined(shapes), 24)]
    plots = [
        around(part.area for part in parts) for parts in groups if parts[1:] or not parts[0].is_rectangle
    ]
    found: list[Area] = []
    for plot in _plot_frames(graphics.shapes, index, page) + plots:
        if min(plot.width, plot.height) < SMALLEST_DRAWING or any(area.holds(*plot.centre) for area in found):
            continue
        if labels := charts.labels_of(plot, graphics.shapes, index, page):
            found.append(_clipped(around([plot, *(label.area for label in labels)]), page))
            marks = {shape.mark for shape in shapes if shape.area.meets(plot)}
            yield Figure(found[-1], Omission.CHART, False, False, object(), marks, labels)
    for parts in groups:
        if not any(area.holds(*around(part.area for part in parts).centre) for area in found):
            yield from _drawing(parts, page)


def _plot_frames(shapes: list[Shape], index: WordIndex, page: Area) -> list[Area]:
    """Plain rectangles around bars or dots, which may lie too far apart to make one drawing."""
    plain = [shape.area for shape in shapes if shape.is_rectangle and not shape.is_filled]
    frames = [area for area in plain if 2 * SMALLEST_DRAWING < area.height < 0.9 * page.height]
    filled = [shape.area for shape in shapes if shape.is_filled]
    return [
        frame
        for frame in frames[:MOST_FRAMES]
        if any(frame.holds(*area.centre) and not index.within(area) for area in filled)
    ]


def _with_bars_joined(shapes: list[Shape]) -> list[Area]:
    """Their areas. Bars of one thickness on one base belong together, however far apart they are."""
    areas = [shape.area for shape in shapes]
    rows: dict[tuple[str, int, int], list[int]] = defaultdict(list)
    for at, area in enumerate(areas):
        if shapes[at].is_rectangle:
            rows["standing", round(area.bottom), round(area.width)].append(at)
            rows["lying", round(area.left), round(area.height)].append(at)
    for row in rows.values():
        bars = [shapes[at].area for at in row]
        if len({round(bar.width + bar.height) for bar in bars}) > 1:
            areas[row[0]] = around(bars)
    return areas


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
