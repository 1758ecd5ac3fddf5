"""Text, code and CSV, which reach the model as they are. SVG is text too, and is served as nothing else."""

import re
from collections.abc import Iterator

from extraction import refusals
from extraction.content import Block, Content, File, collect
from extraction.decoding import decode

MARKDOWN_NAME = re.compile(r"\.(md|markdown|mdx)$", re.IGNORECASE)


def read(file: File) -> Content:
    if (decoded := decode(file.data, file.languages, file.encoding)) is None:
        raise refusals.unsupported()
    blocks = collect([Block(decoded.text)])
    if MARKDOWN_NAME.search(file.name):
        blocks = collect(_sections(decoded.text))
    return Content("text/plain", blocks, encoding=decoded.encoding)


def _sections(text: str) -> Iterator[Block]:
    """Cuts only at blank lines, which joining the blocks puts back. So a heading keeps what touches it."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().disable("inline").parse(text)
    headings = [token for token in tokens if token.type == "heading_open" and not token.level]
    levels = {token.map[0]: int(token.tag[1]) for token in headings if token.map}
    line, body = 0, list[str]()
    for paragraph in text.split("\n\n"):
        if level := levels.get(line + paragraph.startswith("\n")):
            if body:
                yield Block("\n\n".join(body))
            yield Block(paragraph, level=level)
            body = []
        else:
            body.append(paragraph)
        line += paragraph.count("\n") + 2
    if body:
        yield Block("\n\n".join(body))
