"""The shapes of a slide."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Block, Omission
from extraction.readers.common import runs, slides
from extraction.readers.common.flow import Flow
from extraction.readers.office import drawings
from extraction.readers.office.markup import find, is_on, outermost
from extraction.readers.office.package import Part
from extraction.readers.powerpoint.boxes import SHAPES, ungrouped
from extraction.readers.powerpoint.layouts import MARGINS, Layout, role
from extraction.readers.powerpoint.text import text_in

RECORDINGS = {"videoFile", "audioFile", "wavAudioFile", "quickTimeFile", "audioCd"}


class Shapes:
    def __init__(self, part: Part, layout: Layout | None, flow: Flow) -> None:
        self._part = part
        self._layout = layout
        self._flow = flow
        self._shapes = list(outermost(part.find("cSld"), SHAPES))
        self._has_drawing = False

    def of_slide(self) -> Iterator[Block]:
        shapes = ((box, self._blocks([shape])) for box, shape in ungrouped(self._shapes, self._layout))
        yield from slides.in_reading_order(shapes, self._flow)
        if self._has_drawing:  # its lines, arrows and empty shapes count as one
            yield Block(self._flow.omit(Omission.DRAWING))

    def of_layout(self) -> Iterator[Block]:
        """Its placeholders only say "Click to add a title"."""
        return self._blocks(shape for shape in self._shapes if not role(shape))

    def of_notes(self) -> Iterator[Block]:
        return self._blocks(shape for shape in self._shapes if role(shape) not in MARGINS)

    def _blocks(self, shapes: Iterable[Element]) -> Iterator[Block]:
        for shape in shapes:
            properties = find(shape, "*/cNvPr")
            blocks = list(self._shape(shape, drawings.description(properties)))
            if address := self._part.address(find(properties, "hlinkClick").get("r:id")):
                blocks.append(Block(notation.link("", address)))
            if not is_on(properties.get("hidden")):
                yield from blocks
            elif blocks:
                yield Block(notation.hidden(runs.joined(blocks)))

    def _shape(self, shape: Element, described: str) -> Iterator[Block]:
        if shape.tag == "grpSp":
            yield from runs.remarks("Description", described)
            yield from self._blocks(outermost(shape, SHAPES))
        elif shape.tag == "graphicFrame":
            yield from self._frame(find(shape, "graphic/graphicData"), described)
        elif shape.tag == "control":
            yield Block(self._flow.omit(Omission.EMBEDDED_FILE, shape.get("name", "")))
        elif any(each.tag in RECORDINGS for each in find(shape, "*/nvPr")):
            yield Block(self._flow.omit(Omission.RECORDING, described))
        elif blocks := [*self._text(shape), *self._pictures(shape, described)]:
            yield from blocks
        elif described:
            yield Block(self._flow.omit(Omission.DRAWING, described))
        elif shape.tag != "bg" and not role(shape) and not is_on(find(shape, "*/cNvSpPr").get("txBox")):
            self._has_drawing = True

    def _pictures(self, element: Element, described: str) -> Iterator[Block]:
        for image in element.iterfind(".//blipFill/blip"):
            yield Block(drawings.picture(image, described, self._part, self._flow))

    def _text(self, shape: Element) -> Iterator[Block]:
        inherited = self._layout.list_styles(shape) if self._layout else []
        text = text_in(find(shape, "txBody"), inherited, self._part, self._flow)
        if not text or role(shape) == "sldNum":
            return
        if role(shape) == "title":
            yield Block(notation.heading(text, 1), level=1)
        elif role(shape) in MARGINS:
            yield from runs.remarks("Footer", text)
        else:
            yield Block(text)

    def _frame(self, graphic: Element, described: str) -> Iterator[Block]:
        content = next(outermost(graphic, {"tbl", "chart", "relIds", "oleObj"}), graphic)
        if content.tag == "tbl":
            rows = [[self._cell(cell) for cell in row.findall("tc")] for row in content.findall("tr")]
            yield from self._flow.table(rows)
        elif content.tag in ("chart", "relIds"):
            yield from drawings.graphic(content, described, self._part, self._flow)
        elif content.tag == "oleObj":
            yield Block(self._flow.omit(Omission.EMBEDDED_FILE, described or content.get("progId", "")))
        else:
            yield Block(self._flow.omit(Omission.DRAWING, described))

    def _cell(self, cell: Element) -> str:
        if is_on(cell.get("hMerge")):
            return notation.MERGED_LEFT
        if is_on(cell.get("vMerge")):
            return notation.MERGED_UP
        text = text_in(find(cell, "txBody"), [], self._part, self._flow)
        return "\n".join([text, *(picture.markdown for picture in self._pictures(cell, ""))]).strip()
