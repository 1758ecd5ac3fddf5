"""What a page draws besides text: straight lines, other shapes, and pictures."""

import ctypes
import zlib
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from extraction.arranging.shapes import Area, around
from extraction.readers.pdf import calls
from extraction.readers.pdf.frame import upright
from extraction.readers.pdf.objects import MOST_CORNERS, Group, area_of, matrix_of, point_of, thing_at

THICKEST_RULE = 2.5  # in points


class Shape(NamedTuple):
    area: Area
    corners: int
    is_rectangle: bool
    is_filled: bool  # in another colour than white
    mark: int  # its number in the page's tags


class Picture(NamedTuple):
    area: Area
    pixels: tuple[int, int]
    checksum: int
    mark: int


@dataclass
class Graphics:
    turn: int
    rules: list[Area] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)

    def read(self, everything: Group) -> "Graphics":
        for address, outer in everything.find(pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):
            thing = thing_at(address)
            if calls.type_of(address) == pdfium.FPDF_PAGEOBJ_PATH:
                self._add_path(thing, outer)
            else:
                self._add_picture(thing, outer)
        return self

    def _add_picture(self, image: Any, outer: PdfMatrix | None) -> None:
        area = area_of(image, outer, self.turn)
        if min(area.width, area.height) < 1 and max(area.width, area.height) > 3:
            self.rules.append(area)  # as old TeX files draw them
        width, height = ctypes.c_uint(), ctypes.c_uint()
        pdfium.FPDFImageObj_GetImagePixelSize(image, width, height)
        data = ctypes.create_string_buffer(pdfium.FPDFImageObj_GetImageDataRaw(image, None, 0))
        pdfium.FPDFImageObj_GetImageDataRaw(image, data, len(data))
        mark = pdfium.FPDFPageObj_GetMarkedContentID(image)
        self.pictures.append(Picture(area, (width.value, height.value), zlib.crc32(data), mark))

    def _add_path(self, path: Any, outer: PdfMatrix | None) -> None:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
        area, corners = area_of(path, outer, self.turn), pdfium.FPDFPath_CountSegments(path)
        if corners <= 5 and min(area.width, area.height) <= THICKEST_RULE < max(area.width, area.height):
            self.rules.append(area)
            return
        is_filled = bool(fill.value) and not _is_white(path)
        outlines = self._outlines(path, corners, outer)
        for sides in outlines or ():
            whole = around(sides)
            if min(whole.width, whole.height) <= THICKEST_RULE:
                self.rules.append(whole)
                continue
            if stroke.value:
                self.rules += sides
            self.shapes.append(Shape(whole, 4, True, is_filled, -1))
        if outlines is None:
            self.shapes.append(
                Shape(area, corners, False, is_filled, pdfium.FPDFPageObj_GetMarkedContentID(path))
            )

    def _outlines(self, path: Any, corners: int, outer: PdfMatrix | None) -> list[list[Area]] | None:
        """The sides of each part of a path, unless one is curved or slanted."""
        if corners > MOST_CORNERS:
            return None
        matrix = matrix_of(path, outer)
        outlines: list[list[Area]] = [[]]
        last = (0.0, 0.0)
        for index in range(corners):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            kind = pdfium.FPDFPathSegment_GetType(segment)
            point = point_of(segment, matrix)
            if kind == pdfium.FPDF_SEGMENT_MOVETO:
                outlines.append([])
            else:
                (left, right), (bottom, top) = map(sorted, zip(last, point, strict=True))
                if kind == pdfium.FPDF_SEGMENT_BEZIERTO or min(right - left, top - bottom) > 1.2:
                    return None
                outlines[-1].append(upright(self.turn, left, bottom, right, top))
            last = point
        return [sides for sides in outlines if sides]


def is_covered_by_picture(everything: Group) -> bool:
    """Whether all its text is drawn before its first picture."""
    found = everything.find(pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_IMAGE)
    kinds = [kind for kind, _ in groupby(calls.type_of(address) for address, _ in found)]
    return kinds == [pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_IMAGE]


def _is_white(path: Any) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFPageObj_GetFillColor(path, red, green, blue, alpha)
    return min(red.value, green.value, blue.value) > 235 or not alpha.value
