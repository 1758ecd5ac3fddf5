"""What was filled into a form and is shown on no page."""

import io
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import fromstring

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import notation
from extraction.content import Block, Place
from extraction.readers.pdf import calls
from extraction.readers.pdf.annotations import PASSWORD_FIELD

XFA_DATA = "{http://www.xfa.org/schema/xfa-data/1.0/}"
RICH_TEXT = "{http://www.w3.org/1999/xhtml}"
TITLE = "[Values in this form that are shown on no page]"


def unshown_values(document: pypdfium2.PdfDocument, data: bytes, shown: Collection[str]) -> list[Block]:
    """`shown` has the full names of the fields that were read with their pages."""
    kind = document.get_formtype()
    if kind == pdfium.FORMTYPE_NONE:
        return []
    try:
        values = list(_fields(data, shown))
        if kind == pdfium.FORMTYPE_XFA_FULL or (kind == pdfium.FORMTYPE_XFA_FOREGROUND and not shown):
            values += _xfa_values(document)
    except MemoryError:
        raise
    except Exception:  # PDFium opens files that these parsers refuse, and their pages are still worth having
        values = [("Error", "the list of the form's values could not be read")]
    lines = [notation.remark(name, value) for name, value in values if value.strip()]
    return [Block("\n".join([TITLE, *lines]), Place("page", len(document)))] if lines else []


def _fields(data: bytes, shown: Collection[str]) -> Iterator[tuple[str, str]]:
    """PDFium lists a field only by its place on a page."""
    from pypdf import PdfReader
    from pypdf.generic import StreamObject, create_string_object

    for name, field in (PdfReader(io.BytesIO(data)).get_fields() or {}).items():
        value = field.value
        if name in shown or (field.flags or 0) & PASSWORD_FIELD or value == "/Off":
            continue
        if isinstance(value, list):
            yield name, ", ".join(map(str, value))
        elif isinstance(value, str):
            yield name, f"{notation.TICKED} {value.lstrip('/')}" if field.field_type == "/Btn" else value
        elif isinstance(value, StreamObject):
            yield name, str(create_string_object(value.get_data()))


def _xfa_values(document: pypdfium2.PdfDocument) -> Iterator[tuple[str, str]]:
    """Such a form is XML. Its pages only ask for another program."""
    packets = range(pdfium.FPDF_GetXFAPacketCount(document))
    form = fromstring(b"".join(calls.xfa_packet(document, index) for index in packets).strip())
    for group in (group for data in form.iter(f"{XFA_DATA}data") for group in data.iter()):
        for field in group:
            name = " / ".join(each.tag.rpartition("}")[2] for each in (group, field))
            if field.get(f"{XFA_DATA}contentType", "").startswith("image/"):
                yield name, "a picture" if field.text else ""
            elif RICH_TEXT not in field.tag and all(RICH_TEXT in each.tag for each in field):
                yield name, " ".join(field.itertext())
