"""Reads one page after another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import notation
from extraction.arranging import Area, Pages, Passage, Word
from extraction.arranging.shapes import around
from extraction.content import Block, Omission, Origin, Place, scan
from extraction.readers.pdf import drawing, figures, marks, remarks, spelling
from extraction.readers.pdf.annotations import Annotation, annotations_of
from extraction.readers.pdf.characters import SLANTED, Characters
from extraction.readers.pdf.frame import Frame, upright
from extraction.readers.pdf.graphics import Graphics

BLANK = "[This page is blank]"
MOST_UNREADABLE = 0.15  # of a page's characters. With more, OCR reads it better.
FEW_WORDS = 40  # such as a scanner's header, or a court's stamp


class PageReader:
    def __init__(self, document: pypdfium2.PdfDocument, left_out: Counter[Omission]) -> None:
        self.document, self.left_out = document, left_out
        self.pages = Pages()
        self.seen_figures: set[object] = set()

    def read(self, index: int) -> list[Passage]:
        page = self.document[index]
        passages = _Page(self, page, index).passages()
        page.close()
        return passages


class _Page:
    def __init__(self, reader: PageReader, page: pypdfium2.PdfPage, index: int) -> None:
        self.reader, self.page, self.place = reader, page, Place("page", index + 1)
        self.draw = partial(drawing.draw, reader.document, index)
        self.frame, characters = Frame(page), Characters(page)
        self.turn = characters.turn
        self.area = upright(self.turn, *self.frame.bounds)
        self.graphics = Graphics(self.turn).read(page)
        self.annotations = list(annotations_of(page, self.turn))
        marked = [
            area
            for each in self.annotations
            if each.text or each.kind != pdfium.FPDF_ANNOT_LINK
            for area in each.marked
        ]
        across = [rule for rule in self.graphics.rules if rule.width > rule.height]
        self.by_turn = characters.words(marked + across, self.area)
        hidden = any(
            picture.hides_text and self._fills_page(picture.area) for picture in self.graphics.pictures
        )
        self.is_recognised = (
            bool(self.by_turn) and bool(self.graphics.pictures) and (characters.is_invisible or hidden)
        )
        self.is_garbled = self._count_unreadable()
        self.words = spelling.with_accents_placed(self.by_turn.pop(self.turn, []))

    def _count_unreadable(self) -> bool:
        text = "".join([word.text for words in self.by_turn.values() for word in words])
        unreadable = text.count(spelling.UNREADABLE)
        if unreadable > max(MOST_UNREADABLE * len(text), 3):
            self.by_turn.clear()
            return True
        self.reader.left_out[Omission.SYMBOL] += unreadable
        return False

    def passages(self) -> list[Passage]:
        is_scanned = self.is_garbled or (
            not (self.words or self.by_turn) and bool(self.graphics.pictures or self.graphics.shapes)
        )
        index = marks.WordIndex(self.words if self._has_marks() else [])
        signs = list(marks.drawn_signs(index, self.graphics))
        rules = marks.strike(index, self.graphics.rules)
        others = [self._scan(self.area, text=self.is_garbled)] if is_scanned else list(self._figures(index))
        others += [passage for each in self.annotations for passage in self._remarks(each, index)]
        typed = [
            remarks.as_word(each, index)
            for each in self.annotations
            if each.kind in remarks.IN_THE_TEXT and each.text
        ]
        words = [word for word in self.words if word.text] + signs + typed
        passages = self.reader.pages.arrange(words, rules, others)
        given = set(map(id, others))
        for passage in passages:
            self._locate(passage, self.turn, self.is_recognised and id(passage) not in given)
        return [*passages, *self._turned_text()] or [Passage(Block(BLANK, self.place), self.area)]

    def _has_marks(self) -> bool:
        return bool(self.annotations or self.graphics.rules or self.graphics.shapes)

    def _turned_text(self) -> Iterator[Passage]:
        """Such as a note along the margin, or a watermark."""
        for turn, words in self.by_turn.items():
            for passage in [_slanted(words)] if turn == SLANTED else Pages().arrange(words):
                passage.size = 0
                self._locate(passage, max(turn, 0), self.is_recognised)
                yield passage

    def _locate(self, passage: Passage, turn: int, is_recognised: bool) -> None:
        origin = Origin.RECOGNISED if is_recognised else passage.block.origin
        passage.block = replace(
            passage.block, place=self.place, box=self.frame.box(turn, passage.area), origin=origin
        )

    def _fills_page(self, area: Area) -> bool:
        return area.width * area.height > 0.7 * self.area.width * self.area.height

    def _scan(self, area: Area, *, text: bool = False, annotations: bool = False) -> Passage:
        return Passage(
            scan(partial(self.draw, self.frame.box(self.turn, area), text=text, annotations=annotations)),
            area,
        )

    def _figures(self, index: marks.WordIndex) -> Iterator[Passage]:
        if self.is_recognised:
            return
        found = [
            each
            for each in figures.figures_of(self.graphics, index, self.area)
            if each.identity not in self.reader.seen_figures
        ]
        descriptions = figures.descriptions(self.page) if found else {}
        for figure in found:
            if figure.identity in self.reader.seen_figures:
                continue
            self.reader.seen_figures.add(figure.identity)
            is_scanned_page = (
                figure.is_picture and self._fills_page(figure.area) and len(self.words) < FEW_WORDS
            )
            if not is_scanned_page:
                self.reader.left_out[Omission.PICTURE if figure.is_picture else Omission.DRAWING] += 1
            kind = "A picture" if figure.is_picture else "A chart or drawing"
            if described := " ".join(
                sorted({descriptions[mark] for mark in figure.marks if mark in descriptions})
            ):
                yield Passage(Block(notation.remark(kind, described)), figure.area)
            elif not figure.is_picture:
                yield Passage(Block(f"[{kind}]"), figure.area)
            if figure.may_hold_text:
                yield self._scan(figure.area)

    def _remarks(self, annotation: Annotation, index: marks.WordIndex) -> Iterator[Passage]:
        kind = annotation.kind
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT or (kind == pdfium.FPDF_ANNOT_LINK and annotation.text):
            yield from remarks.mark_words(annotation, index)
        if kind not in (pdfium.FPDF_ANNOT_LINK, *remarks.IN_THE_TEXT):
            yield from remarks.beside_the_text(annotation, index, self.reader.left_out)
        if kind in remarks.DRAWN_TEXT and not annotation.text and annotation.area.meets(self.area):
            yield self._scan(annotation.area, annotations=True)


def _slanted(words: list[Word]) -> Passage:
    text = "".join(" " * word.spaced + word.text for word in words).strip()
    return Passage(Block(text), around(word.area for word in words))
