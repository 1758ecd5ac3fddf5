"""Text, code and CSV. HTML and SVG are text too, and are served as nothing else."""

from extraction import refusals
from extraction.content import Block, Content, File, collect
from extraction.decoding import decode


def read(file: File) -> Content:
    if (text := decode(file.data)) is None:
        raise refusals.unsupported()
    return Content("text/plain", collect([Block(text)]))
