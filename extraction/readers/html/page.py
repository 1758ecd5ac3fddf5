"""Parses a page, applies its styles, and takes out what a browser does not show."""

from collections import Counter
from collections.abc import Iterable, Mapping

import turbohtml
from turbohtml import Document, Element, Text

from extraction import notation
from extraction.content import Block, Omission
from extraction.readers.common.flow import Flow
from extraction.readers.html import generated, media
from extraction.readers.html.embedded import Embedded
from extraction.readers.html.inline import Look
from extraction.readers.html.styles import Style, cascade
from extraction.readers.html.writer import Writer

CODE = "script, style, link[rel~=stylesheet i]"
# KaTeX draws each equation a second time, beside its MathML.
UNSHOWN = "script, style, title, xml, datalist, rp, noframes, .katex-mathml + .katex-html"


class Page:
    """One page, or those of one e-mail, which share its pictures."""

    def __init__(self, files: Mapping[str, bytes] | None = None) -> None:
        self.flow = Flow()
        self.embedded = Embedded(files or {}, self.flow)
        self.styles: dict[Element, Style] = {}
        self.markers: dict[Element, str] = {}
        self.has_comments = False

    def read(self, html: str, address: str = "") -> list[Block]:
        """No blocks if it shows nothing but a title."""
        document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
        self.embedded.base = address
        sheets = list(self._sheets(document))
        self.styles = cascade(document, sheets)
        generated.insert(document, sheets, self.styles)
        # In other pages a comment is a programmer's, and in these it is a reader's.
        self.has_comments = bool(document.select_one("meta[name=generator i][content^=LibreOffice]"))
        title = document.select_one("head > title")
        heading = [Block(notation.remark("Title", title.text))] if title and title.text.strip() else []
        for script in document.select("script[type^='math/tex']"):
            script.replace_with(Text(f"${script.text}$"))
        self.flow.left_out += Counter({Omission.SCRIPT: len(document.select(CODE))})
        document.remove(UNSHOWN)
        blocks = Writer(self).write(document.children, Look())
        return heading + blocks if blocks else []

    def _sheets(self, document: Document) -> Iterable[str]:
        for sheet in document.select("style, link[rel~=stylesheet i]"):
            if media.applies(sheet.attr("media") or ""):
                linked = self.embedded.file(sheet.attr("href") or "")
                yield media.unwrapped(linked.decode(errors="replace") if linked else sheet.text)
