"""Reads a PDF with PDFium, which gives characters, lines and pictures with their places, and draws pages.

No library that turns a PDF into Markdown keeps raised digits, struck-out text, empty cells and the order of
Arabic, so `extraction.arranging` puts the words together.
"""

from collections import Counter
from collections.abc import Iterator

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import arranging, limits, refusals
from extraction.content import Content, File, Omission, collect
from extraction.readers.pdf.page import PageReader

LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)


def read(file: File) -> Content:
    document = _opened(file.data)
    left_out: Counter[Omission] = Counter()
    blocks = collect(arranging.finish(list(_passages(document, left_out))))
    left_out[Omission.EMBEDDED_FILE] += document.count_attachments()
    return Content("application/pdf", blocks, +left_out)


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    """Many have a password only against printing or changes, and open without one."""
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise refusals.encrypted() if error.err_code in LOCKED else refusals.damaged() from None
    document.init_forms()
    return document


def _passages(document: pypdfium2.PdfDocument, left_out: Counter[Omission]) -> Iterator[arranging.Passage]:
    reader, length = PageReader(document, left_out), 0
    for index in range(len(document)):
        for passage in reader.read(index):
            length += len(passage.block.markdown)
            yield passage
        if length > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
