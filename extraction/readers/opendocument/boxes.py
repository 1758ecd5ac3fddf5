"""Where the shapes of a slide stand."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from extraction.readers.common.slides import Box, Span
from extraction.readers.opendocument.frames import UNSEEN

LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc|px)")
POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1, "pc": 12, "px": 0.75}
OF_GROUP = ("title", "desc", "event-listeners")
MARGINS = ("header", "footer", "date-time")


def ungrouped(shapes: Iterable[Element], hidden_layers: set[str]) -> Iterator[tuple[Box | None, Element]]:
    """One group may hold the labels and another their figures."""
    for shape in shapes:
        if shape.get("display") in UNSEEN or shape.get("layer") in hidden_layers:
            yield None, shape
        elif shape.tag == "g":
            emptied = Element(shape.tag)
            emptied.extend(each for each in shape if each.tag in OF_GROUP)
            yield None, emptied
            yield from ungrouped(shape, hidden_layers)
        else:
            yield _box(shape), shape


def _box(shape: Element) -> Box | None:
    lengths = (LENGTH.fullmatch(shape.get(name, "")) for name in ("x", "width", "y", "height"))
    points = [float(length[1]) * POINTS[length[2]] for length in lengths if length]
    if len(points) < 4 or shape.get("class") in MARGINS:
        return None
    return Span(*points[:2]), Span(*points[2:])
