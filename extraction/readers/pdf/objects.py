"""Finds a page's objects, with those in forms, and the part of the page to which each is clipped."""

import ctypes
import math
from collections.abc import Iterator
from itertools import compress, repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from extraction.arranging import Area
from extraction.readers.pdf import calls
from extraction.readers.pdf.frame import upright

TEXT, FORM = pdfium.FPDF_PAGEOBJ_TEXT, pdfium.FPDF_PAGEOBJ_FORM
NO_CLIP = -1
MOST_CORNERS = 2000  # a longer path is left unread
EVERYWHERE = Area(-math.inf, -math.inf, math.inf, math.inf)


class Group(NamedTuple):
    """The objects of a page or of a form, in the order of drawing. A page may have one for each letter."""

    addresses: list[int]
    kinds: list[int]
    matrix: PdfMatrix | None

    @classmethod
    def of_page(cls, page: pypdfium2.PdfPage) -> "Group":
        indexes = range(pdfium.FPDFPage_CountObjects(page))
        addresses = list(map(calls.page_object, repeat(calls.reference(page.raw)), indexes))
        return cls(addresses, list(map(calls.type_of, addresses)), None)

    def inner(self, address: int) -> "Group":
        """PDFium itself limits how deep forms may lie within each other."""
        form = thing_at(address)
        addresses = [calls.form_object(address, at) for at in range(pdfium.FPDFFormObj_CountObjects(form))]
        return Group(addresses, list(map(calls.type_of, addresses)), matrix_of(form, self.matrix))

    def find(self, *kinds: int) -> Iterator[tuple[int, PdfMatrix | None]]:
        """Each one's address, and the matrix of the forms that it lies in."""
        if self.kinds.count(TEXT) == len(self.kinds) and TEXT not in kinds:
            return
        for address in compress(self.addresses, map({FORM, *kinds}.__contains__, self.kinds)):
            if calls.type_of(address) == FORM:
                yield from self.inner(address).find(*kinds)
            else:
                yield address, self.matrix

    def clipped_text(self, turn: int, outer: Area = EVERYWHERE) -> Iterator[tuple[int, Area]]:
        """The address and clip of each text that reaches out of its clip."""
        # PDFium drops a rectangle that cuts nothing off, so most objects have no clip.
        counts = list(map(calls.count_paths, map(calls.clip_of, self.addresses)))
        if outer == EVERYWHERE and counts.count(NO_CLIP) == len(counts) and FORM not in self.kinds:
            return
        for address, kind, count in zip(self.addresses, self.kinds, counts, strict=True):
            if kind not in (TEXT, FORM):
                continue
            clip = outer
            for index in range(count):
                clip = clip.within(self._clip_area(address, index, turn))
            if kind == FORM:
                yield from self.inner(address).clipped_text(turn, clip)
            elif clip != EVERYWHERE:
                area = area_of(thing_at(address), self.matrix, turn)
                if area.within(clip) != area:
                    yield address, clip

    def _clip_area(self, address: int, index: int, turn: int) -> Area:
        """The rectangle around one of the paths that clip an object."""
        clip = pdfium.FPDFPageObj_GetClipPath(thing_at(address))
        corners = pdfium.FPDFClipPath_CountPathSegments(clip, index)
        if not 0 < corners <= MOST_CORNERS:
            return EVERYWHERE
        segments = (pdfium.FPDFClipPath_GetPathSegment(clip, index, at) for at in range(corners))
        xs, ys = zip(*(point_of(segment, self.matrix) for segment in segments), strict=True)
        return upright(turn, min(xs), min(ys), max(xs), max(ys))


def thing_at(address: int) -> Any:
    return ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)


def hide(address: int) -> None:
    pdfium.FPDFPageObj_SetIsActive(thing_at(address), False)


def area_of(thing: Any, outer: PdfMatrix | None, turn: int) -> Area:
    edges = [ctypes.c_float() for _ in range(4)]
    pdfium.FPDFPageObj_GetBounds(thing, *edges)
    bounds = [edge.value for edge in edges]
    return upright(turn, *(outer.on_rect(*bounds) if outer else bounds))


def matrix_of(thing: Any, outer: PdfMatrix | None) -> PdfMatrix:
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(thing, raw)
    return PdfMatrix.from_raw(raw).multiply(outer) if outer else PdfMatrix.from_raw(raw)


def point_of(segment: Any, matrix: PdfMatrix | None) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(segment, x, y)
    return matrix.on_point(x.value, y.value) if matrix else (x.value, y.value)
