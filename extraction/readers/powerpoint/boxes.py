"""Where the shapes of a slide stand."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from extraction.readers.common.slides import Box, Span
from extraction.readers.office.markup import find, is_on, number, outermost
from extraction.readers.powerpoint.layouts import MARGINS, Layout, role

SHAPES = {"sp", "grpSp", "pic", "graphicFrame", "cxnSp", "contentPart", "bg", "control"}


def ungrouped(shapes: Iterable[Element], layout: Layout | None) -> Iterator[tuple[Box | None, Element]]:
    """One group may hold the labels and another their figures."""
    for shape in shapes:
        if is_on(find(shape, "*/cNvPr").get("hidden")) or role(shape) in MARGINS:
            yield None, shape
        elif shape.tag == "grpSp":
            yield from _members(shape, layout)
        else:
            models = layout.models(shape) if layout else []
            yield next(filter(None, map(_box, [shape, *models])), None), shape


def _members(group: Element, layout: Layout | None) -> Iterator[tuple[Box | None, Element]]:
    emptied = Element(group.tag)  # for its description and its link
    emptied.extend(group.findall("nvGrpSpPr"))
    yield None, emptied
    outer, inner = _box(group), _box(group, "chOff", "chExt")
    for box, shape in ungrouped(outermost(group, SHAPES), layout):
        if box and outer and inner:
            box = _scaled(box[0], inner[0], outer[0]), _scaled(box[1], inner[1], outer[1])
        yield box, shape


def _box(shape: Element, corner_tag: str = "off", size_tag: str = "ext") -> Box | None:
    transform = shape.find("xfrm") if shape.tag == "graphicFrame" else shape.find("*/xfrm")
    if transform is None:
        return None
    corner, size = find(transform, corner_tag), find(transform, size_tag)
    across, down = (Span(number(corner.get(axis)), number(size.get(f"c{axis}"))) for axis in "xy")
    return (across, down) if across.size and down.size else None


def _scaled(span: Span, inner: Span, outer: Span) -> Span:
    """A group has coordinates of its own."""
    scale = outer.size / inner.size
    return Span(outer.start + (span.start - inner.start) * scale, span.size * scale)
