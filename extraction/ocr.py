"""Reads the text in a scan. The heavy packages load only when there is one to read."""

from importlib.util import find_spec

from extraction.content import Block, Box, Origin

DAMAGED = "[A picture that is damaged]"


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recognise(scan: Block) -> list[Block]:
    """The blocks that take the scan's place: none, for a picture without text."""
    from extraction.recognition import page

    assert scan.draw
    try:
        image = scan.draw()
    except MemoryError:
        raise
    except Exception:  # one broken picture must not cost the others their text
        return [Block(DAMAGED, scan.place, scan.box, origin=Origin.RECOGNISED)]
    # Without their levels, or what follows a picture would seem to stand under a heading in that picture.
    return [
        Block(block.markdown, scan.place, _within(scan.box, block.box), origin=Origin.RECOGNISED)
        for block in page.read(image)
    ]


def _within(outer: Box | None, inner: Box | None) -> Box | None:
    if not (outer and inner):
        return None
    width, height = outer.right - outer.left, outer.bottom - outer.top
    return Box(
        outer.left + inner.left * width,
        outer.top + inner.top * height,
        outer.left + inner.right * width,
        outer.top + inner.bottom * height,
    )
