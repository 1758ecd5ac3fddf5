"""What was added to a page: links, comments, stamps, typed-on text and form fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from extraction import notation
from extraction.arranging import Area
from extraction.readers.pdf.calls import text_from
from extraction.readers.pdf.frame import upright

TICKED_FIELDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
PASSWORD_FIELD = 1 << 13


@dataclass
class Annotation:
    kind: int  # one of PDFium's FPDF_ANNOT_*
    area: Area
    marked: list[Area]  # the stretches of text that it is about
    text: str = ""  # its comment, a link's address, or a field's value
    author: str = ""
    name: str = ""  # of a field, a stamp or an attached file
    field: str = ""  # its full name


def annotations_of(page: pypdfium2.PdfPage, turn: int) -> Iterator[Annotation]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if not (raw := pdfium.FPDFPage_GetAnnot(page, index)):
            continue
        kind = pdfium.FPDFAnnot_GetSubtype(raw)
        if (
            kind != pdfium.FPDF_ANNOT_POPUP
            and not pdfium.FPDFAnnot_GetFlags(raw) & pdfium.FPDF_ANNOT_FLAG_HIDDEN
        ):
            area = _area(raw, turn)
            annotation = Annotation(kind, area, list(_marked(raw, turn)) or [area])
            _fill_in(annotation, raw, page.pdf)
            yield annotation
        pdfium.FPDFPage_CloseAnnot(raw)


def _area(raw: Any, turn: int) -> Area:
    pdfium.FPDFAnnot_GetRect(raw, rect := pdfium.FS_RECTF())
    return _spanning(turn, [rect.left, rect.right], [rect.bottom, rect.top])


def _marked(raw: Any, turn: int) -> Iterator[Area]:
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(raw)):
        pdfium.FPDFAnnot_GetAttachmentPoints(raw, index, quad := pdfium.FS_QUADPOINTSF())
        yield _spanning(turn, [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4])


def _spanning(turn: int, xs: list[float], ys: list[float]) -> Area:
    return upright(turn, min(xs), min(ys), max(xs), max(ys))


def _fill_in(annotation: Annotation, raw: Any, document: pypdfium2.PdfDocument) -> None:
    def entry(key: bytes) -> str:
        return text_from(pdfium.FPDFAnnot_GetStringValue, raw, key).strip()

    if annotation.kind == pdfium.FPDF_ANNOT_LINK:
        if action := pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(raw)):
            annotation.text = text_from(pdfium.FPDFAction_GetURIPath, document, action, encoding="utf-8")
    elif annotation.kind == pdfium.FPDF_ANNOT_WIDGET:
        form = document.formenv
        if form and pdfium.FPDFAnnot_GetFormFieldType(form, raw) >= 0:
            annotation.name, annotation.text = _label(form, raw), _value(form, raw)
            annotation.field = text_from(pdfium.FPDFAnnot_GetFormFieldName, form, raw)
        else:  # the list of fields was lost, as when PDFs are merged
            annotation.name, annotation.text = entry(b"TU") or entry(b"T"), entry(b"V")
            if entry(b"FT") == "Btn" and (state := entry(b"AS")):
                annotation.text = notation.UNTICKED if state == "Off" else notation.TICKED
    else:
        annotation.text = entry(b"Contents") or re.sub(r"<[^<>]*>", " ", entry(b"RC")).strip()
        annotation.author, annotation.name = entry(b"T"), entry(b"Name")


def _label(form: Any, raw: Any) -> str:
    """Some programs name a field by its whole path: form1[0].Page1[0].surname[0]."""
    name = text_from(pdfium.FPDFAnnot_GetFormFieldName, form, raw)
    shown = text_from(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, raw)
    return " ".join(shown.split()) or re.sub(r"^.*\]\.|\[0\]$", "", name)


def _value(form: Any, raw: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, raw)
    if kind in TICKED_FIELDS:
        return notation.TICKED if pdfium.FPDFAnnot_IsChecked(form, raw) else notation.UNTICKED
    if kind == pdfium.FPDF_FORMFIELD_SIGNATURE:
        return "signed" if pdfium.FPDFAnnot_HasKey(raw, b"V") else ""
    if (
        kind == pdfium.FPDF_FORMFIELD_TEXTFIELD
        and pdfium.FPDFAnnot_GetFormFieldFlags(form, raw) & PASSWORD_FIELD
    ):
        return ""
    options = range(pdfium.FPDFAnnot_GetOptionCount(form, raw))
    chosen = [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, raw, at)]
    labels = [text_from(pdfium.FPDFAnnot_GetOptionLabel, form, raw, at) for at in chosen]
    return ", ".join(labels) or text_from(pdfium.FPDFAnnot_GetFormFieldValue, form, raw).strip()
