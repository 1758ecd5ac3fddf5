"""Reads one page: its words, what is drawn and written on it, and its figures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import notation
from extraction.arranging import Area, Pages, Passage, Word, writing
from extraction.arranging.shapes import around
from extraction.content import Block, Omission, Origin, Place, scan
from extraction.readers.pdf import (
    clipping,
    drawing,
    figures,
    marks,
    remarks,
    spelling,
    syllables,
    text_layer,
    words,
)
from extraction.readers.pdf.annotations import Annotation, annotations_of
from extraction.readers.pdf.characters import SLANTED, Characters
from extraction.readers.pdf.frame import Frame, upright
from extraction.readers.pdf.graphics import Graphics, is_covered_by_picture
from extraction.readers.pdf.objects import Group

BLANK = "[This page is blank, or nothing on it could be read]"
MOST_UNREADABLE = 0.15  # of a page's characters. With more, OCR reads it better.
FEW_WORDS = 40  # such as a scanner's header, or a court's stamp


@dataclass
class Progress:
    """What the pages so far have left."""

    pages: Pages = field(default_factory=Pages)
    left_out: Counter[Omission] = field(default_factory=Counter)
    seen_figures: set[object] = field(default_factory=set)
    seen_fields: set[str] = field(default_factory=set)


def read_page(document: pypdfium2.PdfDocument, index: int, progress: Progress) -> list[Passage]:
    page = document[index]
    passages = _Page(page, index, progress).passages()
    page.close()
    return passages


class _Page:
    def __init__(self, page: pypdfium2.PdfPage, index: int, progress: Progress) -> None:
        self.page, self.place, self.progress = page, Place("page", index + 1), progress
        self.frame, self.objects = Frame(page), Group.of_page(page)
        characters, self.hidden = clipping.without_hidden(page, self.objects)
        self.turn = characters.turn
        self.area = upright(self.turn, *self.frame.bounds)
        self.graphics = Graphics(self.turn).read(self.objects)
        self.annotations = list(annotations_of(page, self.turn))
        progress.seen_fields.update(each.field for each in self.annotations if each.field)
        self.turned_words = self._words(characters)
        self.is_garbled = self._drop_if_garbled()
        self.words = syllables.with_vowel_marks_placed(self.turned_words.pop(self.turn, []))
        # OCR programs put their text under the scan, or make it invisible.
        is_scanned = any(self._fills_page(each.area) for each in self.graphics.pictures)
        covered = is_scanned and is_covered_by_picture(self.objects)
        self.is_recognised = bool(self.words and self.graphics.pictures) and (
            characters.is_invisible or covered
        )
        if self.is_recognised or characters.is_askew:
            text_layer.straighten(self.words)
        has_marks = self.annotations or self.graphics.rules or self.graphics.shapes or self.graphics.pictures
        self.index = marks.WordIndex(self.words if has_marks or self.hidden else [])

    def _words(self, characters: Characters) -> dict[int, list[Word]]:
        cuts = [area for each in self.annotations if remarks.is_on_words(each) for area in each.marked]
        cuts += [rule for rule in self.graphics.rules if rule.width > rule.height]
        if characters.is_invisible:
            text_layer.close_false_spaces(characters)
        text_layer.close_spaced_titles(characters)
        syllables.place_accents(characters)
        composed = syllables.take_syllables(self.objects, characters)
        by_turn = words.words_of(characters, cuts, self.area)
        by_turn[self.turn] += composed
        return by_turn

    def _drop_if_garbled(self) -> bool:
        text = "".join([word.text for some in self.turned_words.values() for word in some])
        unreadable = text.count(spelling.UNREADABLE)
        if unreadable > max(MOST_UNREADABLE * len(text), 3):
            self.turned_words.clear()
            return True
        self.progress.left_out[Omission.SYMBOL] += unreadable
        return False

    def passages(self) -> list[Passage]:
        self.words += marks.drawn_signs(self.index, self.graphics)
        rules = marks.strike(self.index, self.graphics.rules)
        others = [
            *self._pictures(),
            *clipping.passages(self.hidden, self.index),
            *(passage for each in self.annotations for passage in self._remarks(each)),
        ]
        typed = [remarks.as_word(each, self.index) for each in self.annotations if remarks.is_in_text(each)]
        passages = self.progress.pages.arrange(
            [word for word in self.words if word.text] + typed, rules, others
        )
        added = set(map(id, others))
        for passage in passages:
            self._locate(passage, self.turn, self.is_recognised and id(passage) not in added)
        return [*passages, *self._turned_text()] or [Passage(Block(BLANK, self.place), self.area)]

    def _turned_text(self) -> Iterator[Passage]:
        """Such as a note along the margin, or a watermark."""
        for turn, some in self.turned_words.items():
            for passage in [_slanted(some)] if turn == SLANTED else Pages().arrange(some):
                passage.size, passage.bold = 0, False
                self._locate(passage, max(turn, 0), self.is_recognised)
                yield passage

    def _locate(self, passage: Passage, turn: int, is_recognised: bool) -> None:
        origin = Origin.RECOGNISED if is_recognised else passage.block.origin
        box = self.frame.box(turn, passage.area)
        passage.block = replace(passage.block, place=self.place, box=box, origin=origin)

    def _fills_page(self, area: Area) -> bool:
        return area.width * area.height > 0.7 * self.area.width * self.area.height

    def _scan(self, area: Area, *, text: bool = False, annotations: bool = False) -> Passage:
        box, index = self.frame.box(self.turn, area), self.place.number - 1
        density = 0 if text or annotations else figures.density(self.graphics, area)
        draw = partial(drawing.draw, self.page.pdf, index, box, density, text=text, annotations=annotations)
        return Passage(scan(draw), area)

    def _pictures(self) -> Iterator[Passage]:
        if self.is_recognised:
            return
        found = list(figures.figures_of(self.graphics, self.index, self.area))
        is_drawn_on = (
            found or self.graphics.pictures or any(shape.is_filled for shape in self.graphics.shapes)
        )
        if self.is_garbled or (is_drawn_on and not self.words and not self.turned_words):
            self.progress.left_out.update(each.omission for each in found if self._is_illustration(each))
            yield self._scan(self.area, text=self.is_garbled)
            return
        descriptions = figures.descriptions(self.page) if found else {}
        for figure in found:
            if figure.identity not in self.progress.seen_figures:
                self.progress.seen_figures.add(figure.identity)
                yield from self._figure(figure, descriptions)

    def _is_illustration(self, figure: figures.Figure) -> bool:
        """And not a scanned page, or text that is drawn as outlines."""
        is_scan = figure.omission == Omission.PICTURE and self._fills_page(figure.area)
        return not figure.is_lettering and not (is_scan and len(self.words) < FEW_WORDS)

    def _figure(self, figure: figures.Figure, descriptions: dict[int, str]) -> Iterator[Passage]:
        self.progress.left_out[figure.omission] += self._is_illustration(figure)
        kind = "A picture" if figure.omission == Omission.PICTURE else "A chart or drawing"
        described = sorted({descriptions[mark] for mark in figure.marks if mark in descriptions})
        if figure.labels:
            taken = {id(word) for label in figure.labels for word in label.words}
            taken |= {id(word) for word in self.words if word.text == "•" and figure.area.holds(*word.centre)}
            self.words = [word for word in self.words if id(word) not in taken]
            labels = "; ".join(described + [writing.write(label) for label in figure.labels])
            yield Passage(
                Block(notation.remark("A chart, of which only the labels are read", labels)), figure.area
            )
        elif described:
            yield Passage(Block(notation.remark(kind, " ".join(described))), figure.area)
        elif figure.omission == Omission.DRAWING and not figure.is_lettering:
            yield Passage(Block(f"[{kind}]"), figure.area)
        if figure.may_hold_text:
            yield self._scan(figure.area)

    def _remarks(self, annotation: Annotation) -> Iterator[Passage]:
        kind = annotation.kind
        if kind == pdfium.FPDF_ANNOT_STRIKEOUT or (kind == pdfium.FPDF_ANNOT_LINK and annotation.text):
            yield from remarks.mark_words(annotation, self.index)
        if kind not in (pdfium.FPDF_ANNOT_LINK, *remarks.IN_THE_TEXT):
            yield from remarks.beside_the_text(annotation, self.index, self.progress.left_out)
        if kind in remarks.DRAWN_TEXT and not annotation.text and annotation.area.meets(self.area):
            yield self._scan(annotation.area, annotations=True)


def _slanted(some: list[Word]) -> Passage:
    text = "".join(" " * word.spaced + word.text for word in some).strip()
    return Passage(Block(text), around(word.area for word in some))
