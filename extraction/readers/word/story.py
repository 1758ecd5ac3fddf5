"""The paragraphs and tables of a document's body, or of a header, a note or a text box."""

from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Block
from extraction.readers.common import runs
from extraction.readers.common.runs import Look, Piece, Run
from extraction.readers.office import equations, instructions
from extraction.readers.office.markup import MATH, find, is_on, number, outermost, setting
from extraction.readers.office.package import Part
from extraction.readers.word import figures, inserted
from extraction.readers.word.fields import Fields
from extraction.readers.word.styles import is_set

if TYPE_CHECKING:
    from extraction.readers.word.document import Document

CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
REFERENCES = {"footnoteReference", "endnoteReference", "commentReference"}
UNREAD = {"pPr", "rPr", "sdtPr", "del", "moveFrom"}  # formatting, and deleted text


class Story:
    def __init__(self, document: "Document", part: Part) -> None:
        self.document = document
        self.part = part
        self.flow = document.flow
        self._fields = Fields()

    def blocks(self, element: Element) -> Iterator[Block]:
        pieces: list[Piece] = []
        for child in outermost(element, {"p", "tbl", "altChunk", f"{MATH}oMath", *UNREAD}):
            if child.tag == "p":
                pieces += self._line(child)
                if not _runs_on(child):
                    yield from self._paragraph(child, pieces)
                    pieces = []
            elif child.tag not in UNREAD:
                yield from runs.paragraph(pieces)
                pieces = []
                yield from self._other_block(child)
        yield from runs.paragraph(pieces)

    def _other_block(self, element: Element) -> Iterator[Block]:
        if element.tag == "tbl":
            rows = [row for row in outermost(element, {"tr"}) if row.find("trPr/del") is None]
            yield from self.flow.table([self._row(row) for row in rows])
        elif element.tag == "altChunk":
            yield from inserted.blocks(self.part.follow(element.get("r:id")), self.flow)
        else:
            yield from runs.paragraph(self._equation(element, ""))

    def _line(self, paragraph: Element) -> list[Piece]:
        pieces = list(self._pieces(paragraph, self.document.styles.of(paragraph), ""))
        heights = {piece.look.height for piece in pieces if isinstance(piece, Run) and piece.text.strip()}
        is_all_moved = len(heights) == 1 and paragraph.find(".//vertAlign") is None  # as a drop cap is
        if is_all_moved:
            return [runs.mark(*piece) if isinstance(piece, Run) else piece for piece in pieces]
        return pieces

    def _paragraph(self, paragraph: Element, pieces: list[Piece]) -> Iterator[Block]:
        ends_section = paragraph.find("pPr/sectPr") is not None
        label = self.document.lists.label(paragraph) if pieces or not ends_section else ""
        self.flow.expect(len(label))
        if ends_section:
            self.document.end_section()
        return runs.paragraph(pieces, label, self.document.styles.level(paragraph))

    def _row(self, row: Element) -> list[str]:
        cells = self._repeated("", number(setting(row, "trPr/gridBefore")))
        for cell in outermost(row, {"tc"}):
            if cell.find("tcPr/cellDel") is None:
                cells.append(self._cell(cell))
                cells += self._repeated(notation.MERGED_LEFT, number(setting(cell, "tcPr/gridSpan")) - 1)
        return cells

    def _repeated(self, text: str, count: int) -> list[str]:
        self.flow.expect(max(count, 0))
        return [text] * count

    def _cell(self, cell: Element) -> str:
        for tag, merged in (("vMerge", notation.MERGED_UP), ("hMerge", notation.MERGED_LEFT)):
            if (merge := find(cell, "tcPr").find(tag)) is not None and merge.get("val") != "restart":
                return merged
        return runs.joined(self.blocks(cell))

    def _pieces(self, element: Element, style: str, address: str) -> Iterator[Piece]:
        for child in element:
            if child.tag == "r":
                yield from self._run(child, style, address)
            elif child.tag == f"{MATH}oMath":
                gap = "\n" if element.tag == f"{MATH}oMathPara" else ""
                yield from (Run(gap), *self._equation(child, style), Run(gap))
            elif child.tag == "hyperlink":
                outside = self.part.address(child.get("r:id"))
                target = instructions.with_anchor(outside, child.get("anchor", ""))
                yield from self._pieces(child, style, target)
            elif child.tag == "fldSimple":
                yield from self._pieces(child, style, instructions.address(child.get("instr", "")) or address)
            elif child.tag == "sdt":
                yield from self._control(child, style, address)
            elif child.tag not in UNREAD:
                yield from self._pieces(child, style, address)

    def _equation(self, equation: Element, style: str) -> Iterator[Piece]:
        """LaTeX has no place for the notes and comments within it, so they follow it."""
        looks = [self.document.styles.look(run, style) for run in equation.iter(f"{MATH}r")]
        look = Look(hidden=all(each.hidden for each in looks), struck=all(each.struck for each in looks))
        yield Run(equations.from_office(equation), look)
        references = Element("r")
        references.extend(each for each in outermost(equation, REFERENCES | UNREAD) if each.tag in REFERENCES)
        yield from self._contents(references, style, Look())

    def _control(self, control: Element, style: str, address: str) -> Iterator[Piece]:
        if (box := control.find("sdtPr/checkbox")) is not None:
            yield Run(notation.tick_box(is_on(setting(box, "checked"))))
        elif is_set(control.find("sdtPr/showingPlcHdr")):
            prompt = runs.joined(runs.paragraph(self._pieces(control, style, address)))
            yield Run(notation.remark("Not filled in", prompt))
        else:
            yield from self._pieces(control, style, address)

    def _run(self, run: Element, style: str, address: str) -> Iterator[Piece]:
        look = self.document.styles.look(run, style)
        if address := address or self._fields.address:
            look = look._replace(address=address)
        return self._contents(run, style, look)

    def _contents(self, run: Element, style: str, look: Look) -> Iterator[Piece]:
        for child in run:
            match child.tag:
                case "t":
                    yield self.flow.run(self._fields.shown(child.text or ""), look)
                case "sym" | "symEx":
                    sign = chr(int(child.get("char") or "FFFD", 16))
                    yield self.flow.run(self._fields.shown(sign), look._replace(font=child.get("font", "")))
                case "instrText":
                    self._fields.instruct(child.text or "")
                case "fldChar":
                    yield from self._fields.step(child, look)
                case "footnoteReference" | "endnoteReference":
                    yield self._note(child, run, look)
                    if is_on(child.get("customMarkFollows")):
                        return
                case "commentReference":
                    yield Run(self.document.comment(child))
                case "drawing" | "pict" | "object":
                    yield from figures.figure(child, self, look)
                case "ruby":  # small letters above that say how the text is pronounced
                    yield from self._pieces(find(child, "rubyBase"), style, look.address)
                    yield from (Run("("), *self._pieces(find(child, "rt"), style, look.address), Run(")"))
                case tag if tag in CHARACTERS:
                    yield Run(CHARACTERS[tag], look)
                case tag if tag not in UNREAD:
                    yield from self._contents(child, style, look)

    def _note(self, reference: Element, run: Element, look: Look) -> Run:
        kind = reference.tag.removesuffix("Reference")
        return runs.mark(self.document.note(kind, reference, run.findtext("t", "")), look)


def _runs_on(paragraph: Element) -> bool:
    """Whether its end was deleted, or it is only the large first letter of the next one."""
    properties = find(paragraph, "pPr")
    is_deleted = any(each.tag in ("del", "moveFrom") for each in find(properties, "rPr"))
    return is_deleted or find(properties, "framePr").get("dropCap", "none") != "none"
