"""An RTF document as it reads with its changes accepted."""

from dataclasses import replace

from extraction.content import Content, File
from extraction.encodings import code_pages
from extraction.readers.rtf.document import Document
from extraction.readers.rtf.fonts import Fonts
from extraction.readers.rtf.groups import parse


def read(file: File) -> Content:
    root = parse(file.data)
    fonts = Fonts(root, file.encoding or code_pages(file.languages)[0])
    document = Document(root, fonts)
    content = document.flow.content("application/rtf", document.blocks())
    return replace(content, encoding=fonts.assumed if fonts.has_assumed else "")
