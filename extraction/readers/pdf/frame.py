"""A PDF measures upwards, and its text may run in any direction. Words are arranged upright, from the top."""

from collections.abc import Sequence

import pypdfium2

from extraction.arranging import Area
from extraction.content import Box


def upright(turn: int, left: float, bottom: float, right: float, top: float) -> Area:
    """A rectangle of the PDF, seen so that text is upright which it turns left by so many quarters."""
    if turn == 0:
        return Area(left, -top, right, -bottom)
    if turn == 1:
        return Area(bottom, left, top, right)
    if turn == 2:
        return Area(-right, bottom, -left, top)
    return Area(-top, -right, -bottom, -left)


def in_pdf(turn: int, area: Area) -> Sequence[float]:
    """The reverse of `upright`."""
    left, top, right, bottom = area
    return [
        (left, -bottom, right, -top),
        (top, left, bottom, right),
        (-right, top, -left, bottom),
        (-bottom, -right, -top, -left),
    ][turn]


class Frame:
    """A page as it is shown: cropped, and turned."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.bounds = page.get_bbox()
        self._turn = page.get_rotation() // 90
        self._shown = upright(self._turn, *self.bounds)

    def box(self, turn: int, area: Area) -> Box:
        page, (left, top, right, bottom) = self._shown, upright(self._turn, *in_pdf(turn, area))
        xs = [(x - page.left) / page.width for x in (left, right)]
        ys = [(y - page.top) / page.height for y in (top, bottom)]
        return Box(*(min(max(edge, 0.0), 1.0) for edge in (xs[0], ys[0], xs[1], ys[1])))
