"""What every reader is given, and the one structure that every reader gives."""

import enum
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from extraction import limits, refusals

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class File:
    data: bytes
    name: str = ""  # only a hint, since its bytes say what a file is
    languages: Sequence[str] = ()  # its user's, as in `Accept-Language`, such as "de-CH"
    encoding: str = ""  # the one that its user picked


class Place(NamedTuple):
    kind: Literal["page", "slide", "sheet"]
    number: int  # from 1
    name: str = ""  # of a sheet
    hidden: bool = False


class Box(NamedTuple):
    """In fractions of the page as it is shown, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float


class Origin(enum.IntEnum):
    TEXT = 0
    SCAN = 1  # a picture in which OCR has yet to look for text
    RECOGNISED = 2


@dataclass(frozen=True, slots=True)
class Block:
    """A heading, a paragraph, a list or a table."""

    markdown: str
    place: Place | None = None
    box: Box | None = None
    level: int = 0  # of a heading, from 1
    origin: Origin = Origin.TEXT
    headings: tuple[str, ...] = ()  # those that it stands under, which `layout.blocks_of` fills in
    draw: "Callable[[], Image] | None" = field(default=None, compare=False)  # a scan's pixels


class Omission(enum.StrEnum):
    """What a file holds and a model does not get. The value names one of them, in a sentence."""

    PICTURE = "picture"
    CHART = "chart"
    DRAWING = "drawing"
    RECORDING = "film or sound"
    EMBEDDED_FILE = "embedded file"
    SYMBOL = "unreadable character"
    SCRIPT = "script or style sheet"
    HEADER = "technical e-mail header"
    FRAME = "later frame"
    PIECE = "later part"  # of a very long image. OCR still reads it, as it does a later page.
    PAGE = "later page"
    SCAN = "unread scan"

    def counted(self, count: int) -> str:
        return f"1 {self}" if count == 1 else f"{count:,} {self.replace(' or ', 's or ')}s"


@dataclass(frozen=True)
class Content:
    media_type: str
    blocks: Sequence[Block] = ()
    left_out: Counter[Omission] = field(default_factory=Counter)
    encoding: str = ""  # the one that it was read in, unless it is Unicode
    pictures: Sequence[bytes] = ()  # an image as a model is shown it: one PNG or JPEG, or its pieces in order


def scan(draw: "Callable[[], Image]", place: Place | None = None, box: Box | None = None) -> Block:
    """A scanned page or a picture. It is drawn only when OCR comes to it."""
    return Block("[A picture whose text has not been read]", place, box, origin=Origin.SCAN, draw=draw)


def collect(blocks: Iterable[Block]) -> list[Block]:
    """Refuses as soon as there is too much, without reading the rest."""
    kept, length = [], 0
    for block in blocks:
        kept.append(block)
        if (length := length + len(block.markdown)) > limits.TEXT_CHARACTERS:
            raise refusals.too_much_text()
        if len(kept) > limits.BLOCKS:
            raise refusals.too_large(f"it has more than {limits.BLOCKS:,} paragraphs. Attach a part of it")
    return kept
