"""A page's characters as PDFium gives them: one string, and for each index a box and a style."""

import ctypes
import math
import re
import sys
from array import array
from collections import Counter, deque
from itertools import repeat
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from extraction.arranging import Area
from extraction.readers.pdf import calls, spelling
from extraction.readers.pdf.frame import upright

SLANTED = -1  # in place of a number of quarter turns
BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|cmb10", re.IGNORECASE)
BITMAP_FONT_SIZE = 10.0  # such a font has units of its own, so the size that it states means nothing
SAMPLE = 40
OTHER_SIGN = bytes(byte ^ 0x80 for byte in range(256))
# PDFium writes each box to an address. Making these once saves a third of the time that it takes.
BOXES = ctypes.create_string_buffer(16 * 1024)
SLOTS = [ctypes.byref(BOXES, offset) for offset in range(0, len(BOXES), 16)]


class Style(NamedTuple):
    font: str
    size: float
    turn: int
    bold: bool
    invisible: bool
    askew: bool
    has_signs: bool  # in place of letters


def _negated(numbers: "array[float]") -> "array[float]":
    """By their sign bits, which is many times quicker than one by one."""
    data, signs = bytearray(numbers), slice(3 if sys.byteorder == "little" else 0, None, 4)
    data[signs] = data[signs].translate(OTHER_SIGN)
    return array("f", data)


class Characters:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self.handle = calls.address(self._page.raw)
        self.reference = calls.reference(self._page.raw)
        self.breaks: list[int] = []  # the indexes at which a word must start
        self._fonts: dict[int, str] = {}
        count = max(self._page.count_chars(), 0)
        self.text = self._text(count)
        sample = [at for at in range(0, count, count // SAMPLE + 1) if not self.text[at].isspace()]
        styles = [self.style(at) for at in sample]
        turns = Counter(style.turn for style in styles if style.turn != SLANTED)
        self.turn = max(turns, key=lambda turn: turns[turn], default=page.get_rotation() // 90)
        self.is_invisible = sum(style.invisible for style in styles) > len(styles) / 2
        self.is_askew = sum(style.askew for style in styles) > len(styles) / 2
        # Without a map to Unicode, a character is its number in the font. In old TeX files that is right.
        unmapped = [self.text[at] for at in sample if self.is_unmapped(at)]
        self.trusts_numbers = sum("a" <= each <= "z" for each in unmapped) > max(len(unmapped) / 2, 3)
        self.lefts, self.tops, self.rights, self.bottoms = self._edges(count)

    def _text(self, count: int) -> str:
        """PDFium's own string is quicker, but its indexes are right only if it has left nothing out."""
        text: str = self._page.get_text_range()
        if len(text) == count:
            return re.sub("\ufffe", lambda found: chr(calls.unicode_at(self.handle, found.start())), text)
        codes = map(calls.unicode_at, repeat(self.handle), range(count))
        return "".join([chr(code) if code < 0x110000 else "\0" for code in codes])

    def _edges(self, count: int) -> list["array[float]"]:
        """With the page's main text upright."""
        boxes = array("f")
        for start in range(0, count, len(SLOTS)):
            deque(map(calls.box_at, repeat(self.reference), range(start, count), SLOTS), 0)
            boxes.frombytes(BOXES.raw[: 16 * (count - start)])
        # For each upright edge, which of left, top, right and bottom it is, and with what sign.
        sources = map(int, upright(self.turn, left=1, top=2, right=3, bottom=4))
        return [boxes[at - 1 :: 4] if at > 0 else _negated(boxes[-at - 1 :: 4]) for at in sources]

    def is_unmapped(self, at: int) -> bool:
        return calls.is_unmapped_at(self.reference, at) == 1 or self.text[at] == "\0"

    def object(self, at: int) -> int:
        """The address of the text object that draws it."""
        return calls.object_at(self.handle, at) or 0

    def is_guessed(self, at: int) -> bool:
        """PDFium adds spaces of its own."""
        return bool(pdfium.FPDFText_IsGenerated(self._page, at) == 1)

    def area(self, at: int) -> Area:
        return Area(self.lefts[at], self.tops[at], self.rights[at], self.bottoms[at])

    def ink(self, at: int) -> Area:
        return upright(self.turn, *self._page.get_charbox(at))

    def baseline(self, at: int, turn: int) -> float:
        origin = (ctypes.c_double * 2)()
        calls.origin_at(self.handle, at, origin, ctypes.addressof(origin) + 8)
        x, y = origin
        return round(float((-y, x, y, -x)[max(turn, 0)]), 2)

    def style(self, at: int) -> Style:
        text_object, matrix = self.object(at), (ctypes.c_float * 6)()
        calls.matrix_at(self.handle, at, matrix)
        a, b, c, d, _, _ = matrix
        size = calls.size_at(self.handle, at)
        quarters = math.atan2(b * size, a * size) / (math.pi / 2)
        slant = abs(quarters - round(quarters))
        turn = round(quarters) % 4 if slant < 0.1 else SLANTED
        size = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        font, mode = self.font(at), calls.render_mode_of(text_object)
        size = BITMAP_FONT_SIZE if not font and size < 3 else max(round(size, 2), 0.1)
        bold = bool(BOLD.search(font)) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
        invisible = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        return Style(font, size, turn, bold, invisible, slant > 0.001, spelling.has_signs(font))

    def font(self, at: int) -> str:
        font = calls.font_of(self.object(at))
        if not font:
            return ""
        if font not in self._fonts:
            handle = ctypes.cast(font, pdfium.FPDF_FONT)
            self._fonts[font] = calls.text_from(pdfium.FPDFFont_GetBaseFontName, handle, encoding="utf-8")
        return self._fonts[font]
