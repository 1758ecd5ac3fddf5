"""Reads a PDF with PDFium, which gives characters, lines and pictures with their places, and draws pages.

No library that turns a PDF into Markdown keeps raised digits, struck-out text, empty cells and the order of
Arabic, so `extraction.arranging` puts the words together.
"""

from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import arranging, limits, refusals
from extraction.content import Content, File, Omission, collect
from extraction.readers.pdf import forms
from extraction.readers.pdf.page import BLANK, Progress, read_page

LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def read(file: File) -> Content:
    document, progress = _opened(file.data), Progress()
    pages = arranging.finish(list(_passages(document, progress)))
    blocks = collect(pages + forms.unshown_values(document, file.data, progress.seen_fields))
    if all(block.markdown == BLANK for block in blocks):
        raise refusals.damaged() if _was_mended(document) else refusals.empty()
    is_xfa_form = document.get_formtype() == pdfium.FORMTYPE_XFA_FULL  # its pages only stand in for it
    progress.left_out[Omission.EMBEDDED_FILE] += document.count_attachments() + is_xfa_form
    return Content("application/pdf", blocks, +progress.left_out)


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    """Many have a password only against printing or changes, and open without one."""
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise refusals.encrypted() if error.err_code in LOCKED else refusals.damaged() from None
    # PDFium mends what it can, and would give the pages that a cut-off file has lost as blank.
    if b"endobj" in data.rpartition(b"%%EOF")[2] and _was_mended(document):
        raise refusals.damaged()
    document.init_forms()
    return document


def _was_mended(document: pypdfium2.PdfDocument) -> bool:
    return not pdfium.FPDF_DocumentHasValidCrossReferenceTable(document)


def _passages(document: pypdfium2.PdfDocument, progress: Progress) -> Iterator[arranging.Passage]:
    length = 0
    for index in range(len(document)):
        for passage in read_page(document, index, progress):
            length += len(passage.block.markdown)
            yield passage
        if length > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
