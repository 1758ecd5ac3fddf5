"""Makes words of a page's characters. A word ends at a space, a gap, or a change of size or height."""

import ctypes
import math
import re
from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from extraction.arranging import Area, Word
from extraction.readers.pdf import calls, spelling
from extraction.readers.pdf.frame import upright

SLANTED = -1  # in place of a number of quarter turns
BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|sfbx|cmb10", re.IGNORECASE)
UNSPACED = re.compile(r"[^ \t\r\n\xa0\u2000-\u200a\u3000]+")


class Style(NamedTuple):
    font: str
    size: float
    turn: int
    bold: bool
    invisible: bool


class Characters:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = calls.address(self._page.raw)
        count = max(self._page.count_chars(), 0)
        codes = map(calls.unicode_at, repeat(self._handle), range(count))
        self.text = "".join([chr(code) if code < 0x110000 else "\0" for code in codes])
        self._boxes = array("f", bytes(16 * count))
        start = self._boxes.buffer_info()[0]
        deque(map(calls.box_at, repeat(self._handle), range(count), range(start, start + 16 * count, 16)), 0)
        self._fonts: dict[int, tuple[str, bool]] = {}
        self._numbers = (ctypes.c_double * 2)()
        self._matrix = (ctypes.c_float * 6)()
        sample = [at for at in range(0, count, count // 40 + 1) if not self.text[at].isspace()]
        styles = [self._style(at, calls.object_at(self._handle, at)) for at in sample]
        turns = Counter(style.turn for style in styles if style.turn != SLANTED)
        self.turn = max(turns, key=lambda turn: turns[turn], default=page.get_rotation() // 90)
        self.is_invisible = sum(style.invisible for style in styles) > len(styles) / 2
        # Without a map to Unicode, a character is its number in the font. In old TeX files that is right.
        unmapped = [self.text[at] for at in sample if calls.is_unmapped_at(self._handle, at)]
        self._trusts_numbers = sum("a" <= each <= "z" for each in unmapped) > max(len(unmapped) / 2, 3)

    def words(self, cuts: Sequence[Area], visible: Area) -> dict[int, list[Word]]:
        """By their turn. A word that meets the end of a cut, such as a link, is given letter by letter."""
        words: dict[int, list[Word]] = defaultdict(list)
        handle, text, main = self._handle, self.text, self.turn
        lefts, tops, rights, bottoms = self._edges()
        last_object, last_top, last_bottom, style, baseline = (
            None,
            0.0,
            0.0,
            Style("", 1, 0, False, False),
            0.0,
        )
        ends = _ends_by_height(cuts)
        for start, end in self._pieces(lefts, tops, rights, bottoms):
            left, top, right, bottom = lefts[start], tops[start], rights[end - 1], bottoms[start]
            if right < visible.left or left > visible.right or bottom < visible.top or top > visible.bottom:
                continue
            text_object = calls.object_at(handle, start)
            if text_object != last_object or top != last_top or bottom != last_bottom:
                if text_object != last_object:
                    style = self._style(start, text_object)
                baseline = self._baseline(start, style.turn)
                last_object, last_top, last_bottom = text_object, top, bottom
            if style.turn != main:
                box = (
                    self._boxes[4 * start],
                    self._boxes[4 * start + 3],
                    *self._boxes[4 * end - 2 : 4 * end - 4 : -1][:1],
                    self._boxes[4 * start + 1],
                )
                left, _, right, _ = upright(max(style.turn, 0), *box)
            unmapped = not self._trusts_numbers and calls.is_unmapped_at(handle, start)
            spaced = (
                text[start - 1] == " "
                and start > 1
                and rights[start - 2] <= left + 0.2 * style.size
                and 0 < left - lefts[start - 2] < 2 * style.size
            )
            if style.turn == SLANTED:
                spaced = text[start - 1].isspace()
            if ends and any(left < x < right for x in ends.get(int(baseline // 20), ())):
                parts = [(at, at + 1, lefts[at], rights[at]) for at in range(start, end)]
            else:
                parts = [(start, end, left, right)]
            for first, last, left, right in parts:
                if spelled := spelling.spell(text[first:last], style.font, unmapped):
                    words[style.turn].append(
                        Word(spelled, left, right, baseline, style.size, style.bold, spaced)
                    )
                    spaced = False
        return words

    def _edges(self) -> list[Sequence[float]]:
        """The left, top, right and bottom of each character, with the page's main text upright."""
        left, top, right, bottom = (self._boxes[edge::4].tolist() for edge in range(4))
        edges = [
            (left, top, right, bottom),
            (bottom, left, top, right),
            (right, bottom, left, top),
            (top, right, bottom, left),
        ][self.turn]
        signs = [(1, -1, 1, -1), (1, 1, 1, 1), (-1, 1, -1, 1), (-1, -1, -1, -1)][self.turn]
        return [
            edge if sign > 0 else [-each for each in edge] for edge, sign in zip(edges, signs, strict=True)
        ]

    def _pieces(self, *edges: Sequence[float]) -> Iterator[tuple[int, int]]:
        lefts, tops, rights, bottoms = edges
        by_letter = spelling.NEEDS_ORDERING.search(self.text)
        for found in UNSPACED.finditer(self.text):
            start, end = found.span()
            top, bottom = tops[start], bottoms[start]
            widest = (bottom - top) / 4
            if by_letter and spelling.NEEDS_ORDERING.search(found[0]):
                widest = -math.inf
            for at in range(start + 1, end):
                if lefts[at] == lefts[at - 1] and rights[at] == rights[at - 1] and tops[at] == tops[at - 1]:
                    continue  # one glyph, such as a ligature
                if (
                    tops[at] != top
                    or bottoms[at] != bottom
                    or lefts[at] - rights[at - 1] > widest
                    or lefts[at] < lefts[at - 1]
                ):
                    yield start, at
                    start, top, bottom = at, tops[at], bottoms[at]
            yield start, end

    def _baseline(self, at: int, turn: int) -> float:
        numbers = ctypes.addressof(self._numbers)
        calls.origin_at(self._handle, at, numbers, numbers + 8)
        x, y = self._numbers
        return round((-y, x, y, -x)[max(turn, 0)], 2)

    def _style(self, at: int, text_object: int | None) -> Style:
        calls.matrix_at(self._handle, at, self._matrix)
        a, b, c, d, _, _ = self._matrix
        size = calls.size_at(self._handle, at)
        quarters = math.atan2(b * size, a * size) / (math.pi / 2)
        turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.1 else SLANTED
        size = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        name, bold = self._font(calls.font_of(text_object))
        if not name or size < 1:  # a Type 3 font has units of its own
            size = self._size_by_box(at, size, turn)
        mode = calls.render_mode_of(text_object)
        bold = bold or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
        return Style(name, round(size, 2), turn, bold, mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _size_by_box(self, at: int, stated: float, turn: int) -> float:
        return stated if stated >= 3 else 10.0

    def _font(self, font: int | None) -> tuple[str, bool]:
        if not font:
            return "", False
        if font not in self._fonts:
            handle = ctypes.cast(font, pdfium.FPDF_FONT)
            name = calls.text_from(pdfium.FPDFFont_GetBaseFontName, handle, encoding="utf-8")
            self._fonts[font] = name, bool(BOLD.search(name))
        return self._fonts[font]


def _ends_by_height(cuts: Sequence[Area]) -> dict[int, set[float]]:
    ends: dict[int, set[float]] = defaultdict(set)
    for cut in cuts:
        for band in range(int(cut.top // 20), int(min(cut.bottom, cut.top + 1000) // 20) + 2):
            ends[band].update((cut.left, cut.right))
    return ends
