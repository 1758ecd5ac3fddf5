"""A paragraph is runs of text. Programs split them anywhere, so neighbours that look alike are joined."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from extraction import notation
from extraction.content import Block


class Look(NamedTuple):
    address: str = ""
    hidden: bool = False
    struck: bool = False
    height: int = 0  # above zero if raised, below if lowered
    font: str = ""


class Run(NamedTuple):
    text: str
    look: Look = Look()


Piece = Run | Block  # a block, such as a text box's, follows the paragraph that holds it


def mark(text: str, look: Look) -> Run:
    """Words of ours, such as a footnote's mark, which are not raised as the text there is."""
    return Run(text, look._replace(height=0))


def figure(contents: Iterable[str | Block], look: Look) -> list[Piece]:
    """The marks and blocks of a picture or a text box. A hidden one's blocks join the hidden text."""
    if look.hidden:
        contents = [piece.markdown if isinstance(piece, Block) else piece for piece in contents]
    return [piece if isinstance(piece, Block) else mark(piece, look) for piece in contents]


def _shifted(text: str, height: int) -> str:
    return notation.raised(text) if height > 0 else notation.lowered(text)


# From the outside in.
NOTATIONS: list[tuple[str, Callable[[str, Any], str]]] = [
    ("look.hidden", lambda text, _: notation.hidden(text)),
    ("look.address", notation.link),
    ("look.struck", lambda text, _: notation.struck(text)),
    ("look.height", _shifted),
]


def text_of(runs: Iterable[Run], layer: int = 0) -> str:
    if layer == len(NOTATIONS):
        return "".join(run.text for run in runs)
    name, write = NOTATIONS[layer]
    texts = ((text_of(alike, layer + 1), value) for value, alike in groupby(runs, attrgetter(name)))
    return "".join(write(text, value) if value else text for text, value in texts)


def paragraph(pieces: Iterable[Piece], label: str = "", level: int = 0) -> Iterator[Block]:
    """The label is a list's bullet or number. A number counts even with no text beside it, as in a table."""
    pieces = list(pieces)
    text = text_of(piece for piece in pieces if isinstance(piece, Run) and piece.text).strip()
    if text and level:
        yield Block(notation.heading(label + text, level), level=level)
    elif text or label.strip("- "):
        yield Block((label + text).rstrip())
    yield from (piece for piece in pieces if isinstance(piece, Block))


def joined(blocks: Iterable[Block]) -> str:
    """For a cell or a note, where a heading is only a line."""
    return "\n".join(
        block.markdown.lstrip("#").lstrip() if block.level else block.markdown for block in blocks
    )


def remarks(kind: str, text: str, author: str = "") -> Iterator[Block]:
    if text:
        yield Block(notation.remark(kind, text, author))
