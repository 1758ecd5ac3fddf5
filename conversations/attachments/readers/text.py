"""Text, code and CSV. HTML and SVG are text too, and are served as nothing else."""

from conversations.attachments import refusals
from conversations.attachments.readers.content import Content, joined
from conversations.attachments.readers.decoding import decode


def read(data: bytes) -> Content:
    if (text := decode(data)) is None:
        raise refusals.unsupported()
    return Content("text/plain", joined([text]))
