"""Draws a page, or a part of one, for OCR."""

import math
from typing import TYPE_CHECKING

import pypdfium2

from extraction import limits
from extraction.content import Box
from extraction.readers.pdf import objects

if TYPE_CHECKING:
    from PIL.Image import Image

DOTS_PER_POINT = 200 / 72
PAGE_PIXELS = 2200  # along a usual page


def draw(
    document: pypdfium2.PdfDocument,
    index: int,
    box: Box,
    density: float,
    *,
    text: bool,
    annotations: bool = False,
) -> "Image":
    """`density` is the pixels per point of what is only a picture, and otherwise 0.

    Text that was read already is left out, so that OCR does not give it a second time.
    """
    page = document[index]
    if not text:
        for address, _ in objects.Group.of_page(page).find(objects.TEXT):
            objects.hide(address)
    width, height = page.get_size()
    across, down = max((box.right - box.left) * width, 1), max((box.bottom - box.top) * height, 1)
    # Enlarging a picture adds nothing, and a small one may be legible only with all its pixels.
    wanted = min(density, max(DOTS_PER_POINT, PAGE_PIXELS / max(across, down))) if density else DOTS_PER_POINT
    scale = min(wanted, math.sqrt(limits.DRAWN_PIXELS / (across * down)))
    crop = (box.left * width, (1 - box.bottom) * height, (1 - box.right) * width, box.top * height)
    bitmap = page.render(scale=scale, crop=crop, draw_annots=annotations, may_draw_forms=False)
    image: Image = bitmap.to_pil().convert("RGB")
    page.close()
    return image
