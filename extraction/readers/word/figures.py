"""What stands among a document's text: pictures, text boxes, charts, diagrams and embedded objects."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from extraction.content import Block, Omission
from extraction.readers.common import runs
from extraction.readers.common.runs import Look, Piece
from extraction.readers.office import drawings
from extraction.readers.office.markup import find, is_on, outermost

if TYPE_CHECKING:
    from extraction.readers.word.story import Story

CONTENTS = {"cNvPr", "txbxContent", "blip", "imagedata", "chart", "relIds", "textpath"}


def figure(element: Element, story: "Story", look: Look) -> list[Piece]:
    properties = find(element, "*/docPr")
    look = look._replace(
        address=story.part.address(find(properties, "hlinkClick").get("r:id")) or look.address,
        hidden=look.hidden or is_on(properties.get("hidden")),
    )
    described = drawings.description(properties) or find(element, "shape").get("alt", "")
    pieces = list(_contents(element, described, story)) or [story.flow.omit(Omission.DRAWING, described)]
    return runs.figure(pieces, look)


def _contents(element: Element, described: str, story: "Story") -> Iterator[str | Block]:
    flow = story.flow
    for child in element:
        if child.tag in ("OLEObject", "objectEmbed", "control"):
            yield flow.omit(Omission.EMBEDDED_FILE, described or child.get("ProgID") or child.get("name", ""))
            return
    for child in outermost(element, CONTENTS):
        match child.tag:
            case "cNvPr":  # of one shape in a group
                described = drawings.description(child) or described
            case "txbxContent":
                yield from story.blocks(child)
            case "blip" if child.find(".//webVideoPr") is not None:
                yield flow.omit(Omission.RECORDING, described)
            case "blip" | "imagedata" if child.get("r:embed") or child.get("r:link") or child.get("r:id"):
                yield drawings.picture(child, described, story.part, flow)
            case "chart" | "relIds":
                yield from drawings.graphic(child, described, story.part, flow)
            case "textpath" if child.get("string"):  # a watermark, or WordArt
                yield Block(child.get("string", ""))
