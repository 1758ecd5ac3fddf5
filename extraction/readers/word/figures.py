"""What stands among a document's text: pictures, text boxes, charts, diagrams and other files."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from extraction import kinds, refusals
from extraction.content import Block, Content, File, Omission
from extraction.readers.common import runs
from extraction.readers.common.flow import Flow
from extraction.readers.common.runs import Look, Piece
from extraction.readers.office import drawings
from extraction.readers.office.markup import find, is_on, outermost
from extraction.readers.office.package import Part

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
    if look.hidden:
        pieces = [piece.markdown if isinstance(piece, Block) else piece for piece in pieces]
    return [piece if isinstance(piece, Block) else runs.mark(piece, look) for piece in pieces]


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


def inserted_file(part: Part, flow: Flow) -> Iterator[Block]:
    """Programs that make reports put HTML or RTF here, which Word shows as the document's own text."""
    content = _content_of(part.read())
    if content is None:
        yield Block(flow.omit(Omission.EMBEDDED_FILE))
        return
    flow.left_out.update(content.left_out)
    for block in content.blocks:
        if block.draw:
            flow.defer(block)
        else:
            flow.expect(len(block.markdown))
            yield block


def _content_of(data: bytes) -> Content | None:
    """Without its part's name, which is often afchunk.dat and says nothing."""
    if data.startswith(b"PK") or kinds.flat_kind(data):  # a document could hold another, without end
        return None
    try:
        return kinds.read(File(data))
    except refusals.FileRefused:
        return None
