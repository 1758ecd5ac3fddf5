"""Text, code and CSV. HTML and SVG are text too, and are served as nothing else."""

from extraction import refusals
from extraction.content import Content, joined
from extraction.decoding import decode


def read(data: bytes) -> Content:
    if (text := decode(data)) is None:
        raise refusals.unsupported()
    return Content("text/plain", joined([text]))
