"""Writes a page's annotations into its text, or beside it."""

from collections import Counter
from collections.abc import Iterator

import pypdfium2.raw as pdfium

from extraction import notation
from extraction.arranging import Area, Passage, Word, lines, writing
from extraction.arranging.direction import is_right_to_left
from extraction.arranging.shapes import overlap
from extraction.content import Block, Omission
from extraction.readers.pdf.annotations import Annotation
from extraction.readers.pdf.marks import WordIndex

MARKINGS = {
    pdfium.FPDF_ANNOT_HIGHLIGHT: "Highlighted",
    pdfium.FPDF_ANNOT_UNDERLINE: "Underlined",
    pdfium.FPDF_ANNOT_SQUIGGLY: "Underlined",
    pdfium.FPDF_ANNOT_REDACT: "Marked for redaction",
}
KINDS = {
    pdfium.FPDF_ANNOT_TEXT: "Note",
    pdfium.FPDF_ANNOT_CARET: "Insertion",
    pdfium.FPDF_ANNOT_STAMP: "Stamp",
}
DRAWN = (pdfium.FPDF_ANNOT_INK, *range(pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_POLYLINE + 1))
PLAYED = (
    pdfium.FPDF_ANNOT_SOUND,
    pdfium.FPDF_ANNOT_MOVIE,
    pdfium.FPDF_ANNOT_SCREEN,
    pdfium.FPDF_ANNOT_RICHMEDIA,
)
OMITTED = {
    pdfium.FPDF_ANNOT_FILEATTACHMENT: (Omission.EMBEDDED_FILE, "[An embedded file]"),
    pdfium.FPDF_ANNOT_THREED: (Omission.DRAWING, "[A drawing]"),
    **dict.fromkeys(DRAWN, (Omission.DRAWING, "[A drawing]")),
    **dict.fromkeys(PLAYED, (Omission.RECORDING, "[A film or sound]")),
}
IN_THE_TEXT = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)
# What these say may be only in how they look.
DRAWN_TEXT = (pdfium.FPDF_ANNOT_STAMP, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WATERMARK)
SIZE = 10.0  # of text that stands beside no other


def is_in_text(annotation: Annotation) -> bool:
    return annotation.kind in IN_THE_TEXT and bool(annotation.text)


def is_on_words(annotation: Annotation) -> bool:
    is_link = annotation.kind == pdfium.FPDF_ANNOT_LINK and bool(annotation.text)
    return is_link or annotation.kind in (*MARKINGS, pdfium.FPDF_ANNOT_STRIKEOUT)


def as_word(annotation: Annotation, index: WordIndex) -> Word:
    """A field's value, or typed-on text, stands on the line of the words beside it."""
    area, is_tick = annotation.area, annotation.text in (notation.TICKED, notation.UNTICKED)
    y = min(area.centre[1], area.top + 12)  # its first line
    reach = 60 if is_tick else 400
    level = index.within(Area(area.left - reach, y - 9, area.right + reach, y + 9))
    if is_tick:  # its label most often follows it
        level = [word for word in level if word.left > area.left] or level
    label = min(level, key=lambda word: 5 * abs(word.centre[1] - y) - overlap(word, area), default=None)
    baseline, size = (label.baseline, label.size) if label else (y + 0.3 * SIZE, SIZE)
    if annotation.kind == pdfium.FPDF_ANNOT_FREETEXT:
        text = notation.remark("Typed on the page", annotation.text, annotation.author)
    elif is_tick and label:
        text = annotation.text
    else:
        text = notation.remark(annotation.name or "Field", annotation.text)
    right = min(area.right, area.left + size * len(annotation.text))
    return Word(text, area.left, right, baseline, size, spaced=True)


def mark_words(annotation: Annotation, index: WordIndex) -> Iterator[Passage]:
    """Gives a link that is on no text, such as a picture's."""
    words = _marked_words(annotation, index)
    for word in words:
        if annotation.kind == pdfium.FPDF_ANNOT_LINK:
            word.link = annotation.text
        else:
            word.struck = True
    if not words and annotation.kind == pdfium.FPDF_ANNOT_LINK:
        yield Passage(Block(notation.link("", annotation.text)), annotation.area)


def beside_the_text(
    annotation: Annotation, index: WordIndex, left_out: Counter[Omission]
) -> Iterator[Passage]:
    texts = []
    if annotation.kind in OMITTED:
        omission, placeholder = OMITTED[annotation.kind]
        left_out[omission] += 1
        texts.append(placeholder)
    if annotation.kind in MARKINGS and (words := _marked_words(annotation, index)):
        phrases = lines.phrases_of(words)
        quoted = " ".join(
            writing.write_line(line, is_right_to_left(phrases)) for line in lines.lines_of(phrases)
        )
        texts.append(notation.remark(MARKINGS[annotation.kind], quoted))
    text = annotation.text or (annotation.name if annotation.kind == pdfium.FPDF_ANNOT_STAMP else "")
    if text:
        texts.append(notation.remark(KINDS.get(annotation.kind, "Comment"), text, annotation.author))
    if texts:
        yield Passage(Block(" ".join(texts)), annotation.area)


def _marked_words(annotation: Annotation, index: WordIndex) -> list[Word]:
    return [word for area in annotation.marked for word in index.within(area)]
