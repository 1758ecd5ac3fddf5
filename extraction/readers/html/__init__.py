"""A web page is read as a browser shows it. The source of one stays as it is."""

import re
from pathlib import PurePath

from extraction import refusals
from extraction.content import Block, Content, File, Omission, collect
from extraction.decoding import Decoded, decode
from extraction.readers.html.page import Page
from plumbing.patterns import run_of

CHARSET = re.compile(
    rb"""<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=[\s"']*([\w-]+)""", re.IGNORECASE
)
PROLOGUE = run_of(r"\s", "<!--.*?-->", r"<\?xml[^>]*>")
DOCUMENT = re.compile(rf"{PROLOGUE}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S)
SAVED = re.compile(r"""<!-- saved from url=|<meta\s+name=["']?(?:generator|progid)\b""", re.IGNORECASE)
QUOTED_CODE = re.compile(r"<(script|style|pre|code|textarea)\b.*?(?:</\1|\Z)", re.IGNORECASE | re.DOTALL)
TEMPLATE = re.compile(r"\{%|\{\{[^{}]{1,200}\}\}|<\?(?:php|=)|<%|\sth:\w+=|\s(?:v|ng)-(?:for|if|repeat)=")
HOW_TO_GIVE_CODE = (
    "[Scripts and styles are left out. A copy of this file that is named .txt gives its source.]"
)


def read(file: File) -> Content:
    if (decoded := decode_page(file)) is None:
        raise refusals.unsupported()
    if _is_page(decoded.text, PurePath(file.name.lower())):
        page = Page()
        if blocks := page.read(decoded.text):
            if page.flow.left_out[Omission.SCRIPT] and not SAVED.search(decoded.text):
                blocks.append(Block(HOW_TO_GIVE_CODE))
            return Content("text/html", collect(blocks), page.flow.left_out, decoded.encoding)
    return Content("text/plain", collect([Block(decoded.text)]), encoding=decoded.encoding)


def read_fragment(file: File) -> Content:
    """HTML that another document shows, which need not be a whole page."""
    if (decoded := decode_page(file)) is None:
        raise refusals.unsupported()
    page = Page()
    return Content("text/html", page.read(decoded.text), page.flow.left_out)


def decode_page(file: File, declared: str = "") -> Decoded | None:
    if not declared and (charset := CHARSET.search(file.data)):
        declared = charset[1].decode()
    return decode(file.data, file.languages, file.encoding, declared)


def _is_page(text: str, name: PurePath) -> bool:
    if name.suffix in (".doc", ".xls"):  # many a program's "Export to Excel" gives a bare table
        return (
            text.lstrip().startswith("<")
            and bool(re.search(r"<(html|body|table)\b(?!:)", text, re.I))
            and "<Workbook" not in text
        )
    if not DOCUMENT.match(text):
        return False
    if SAVED.search(text):
        return "{%" not in QUOTED_CODE.sub("", text)
    # A browser names a saved page after its title, so index.html comes from someone's own site.
    return name.stem != "index" and not TEMPLATE.search(QUOTED_CODE.sub("", text))
