"""Programs that make reports insert HTML or RTF, which Word shows as the document's own text."""

import re
from collections.abc import Iterator

from extraction import kinds, refusals
from extraction.content import Block, Content, File, Omission
from extraction.readers.common.flow import Flow
from extraction.readers.office.package import Part

TAG = re.compile(rb"</\w+>|<(?:br|p|img)\b[^<>]*>", re.IGNORECASE)


def blocks(part: Part, flow: Flow) -> Iterator[Block]:
    content = _content_of(part)
    if content is None:
        yield Block(flow.omit(Omission.EMBEDDED_FILE))
        return
    flow.left_out.update(content.left_out)
    for block in content.blocks:
        if block.draw:
            flow.defer(block)
        else:
            flow.expect(len(block.markdown))
            yield block


def _content_of(part: Part) -> Content | None:
    """Without the part's name, which is often afchunk.dat and says nothing."""
    file = File(part.read())
    if file.data.startswith(b"PK") or kinds.flat_kind(file.data):  # it could hold another, without end
        return None
    try:
        if kinds.kind_of(file) == "html" and _is_html(part, file.data):
            from extraction.readers import html  # few documents need its parser

            return html.read_fragment(file)
        return kinds.read(file)
    except refusals.FileRefused:
        return None


def _is_html(part: Part, data: bytes) -> bool:
    if part.name.endswith(".txt") or part.package.media_type(part.name) == "text/plain":
        return False
    return "htm" in part.name or bool(TAG.search(data.replace(b"\0", b"")))  # the zeros of UTF-16
