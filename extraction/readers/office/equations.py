"""Equations as LaTeX. anydoc converts only whole documents, so each equation gets a tiny one of its own."""

import io
import zipfile
from xml.etree.ElementTree import Element, tostring

from extraction import symbols
from extraction.readers.office.markup import MATH

WORD = '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body><p>{}</p></body></document>'
OPENDOCUMENT = (
    '<o:document-content xmlns="http://www.w3.org/1998/Math/MathML" '
    'xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0" '
    'xmlns:d="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0">'
    "<o:body><o:text><t:p><d:frame><d:object>{}</d:object></d:frame></t:p></o:text></o:body></o:document-content>"
)


def from_office(equation: Element) -> str:
    for sign in equation.iter("sym"):
        sign.tag = f"{MATH}t"
        sign.text = symbols.translate(chr(int(sign.get("char", "FFFD"), 16)), sign.get("font", ""))
    return _latex(WORD.format(_xml(equation)), "word/document.xml")


def from_mathml(equation: Element) -> str:
    return _latex(OPENDOCUMENT.format(_xml(equation)), "content.xml")


def _xml(equation: Element) -> str:
    return tostring(equation, encoding="unicode")


def _latex(xml: str, part: str) -> str:
    import anydoc

    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(part, xml)
    document = anydoc.to_document(packed.getvalue(), "odt" if part == "content.xml" else "docx")
    formulas = [block.text for block in document.blocks]
    formulas += [inline.text for block in document.blocks for inline in block.content or ()]
    return " ".join(f"${formula}$" for formula in formulas if formula)
