"""RTF is rewritten as HTML, whose reader knows how to write marks, tables and pictures."""

from extraction.content import Content, File, collect
from extraction.encodings import code_pages
from extraction.readers.html.page import Page
from extraction.readers.rtf.document import Document
from extraction.readers.rtf.fonts import Fonts
from extraction.readers.rtf.groups import parse


def read(file: File) -> Content:
    root = parse(file.data)
    fonts = Fonts(root, file.encoding or code_pages(file.languages)[0])
    document = Document(root, fonts)
    html = document.html()
    page = Page(document.pictures)
    blocks = collect(page.read(html))
    return Content("application/rtf", blocks, page.left_out, fonts.assumed if fonts.has_assumed else "")
