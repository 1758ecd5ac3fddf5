import io
import re
import unicodedata
from collections.abc import Iterator

from pypdf import PdfReader
from pypdf.errors import LimitReachedError

from extraction import refusals
from extraction.content import Block, Content, File, collect

LIGATURE = re.compile("[\ufb00-\ufb06]")
# So that a model does not take a partly scanned document for the whole of it.
NO_TEXT = "[This page has no text that could be read. It may be blank or scanned.]"


def read(file: File) -> Content:
    try:
        return Content("application/pdf", collect([Block("\n".join(_lines(opened(file.data))))]))
    except LimitReachedError:
        raise refusals.too_large("a part of it unpacks to more than can be read") from None


def opened(data: bytes) -> PdfReader:
    """Many have a password only against printing or changes, and open without one."""
    try:
        document = PdfReader(io.BytesIO(data))
    except NotImplementedError:  # encrypted for a certificate
        raise refusals.encrypted() from None
    if document.is_encrypted and not document.decrypt(""):
        raise refusals.encrypted()
    return document


def _lines(document: PdfReader) -> Iterator[str]:
    has_text = False
    for number, page in enumerate(document.pages, 1):
        text = LIGATURE.sub(
            lambda found: unicodedata.normalize("NFKC", found[0]), page.extract_text()
        ).strip()
        has_text |= bool(text)
        yield f"[Page {number}]\n{text or NO_TEXT}"
    if fields := _filled_in(document):
        yield from ("[Form fields]", *fields)
    elif not has_text:
        raise refusals.scanned()


def _filled_in(document: PdfReader) -> list[str]:
    fields = (document.get_fields() or {}).items()
    answers = [(field.alternate_name or name, field.value) for name, field in fields if field.value]
    return [f"{question}: {answer}" for question, answer in answers if isinstance(answer, str | list)]
