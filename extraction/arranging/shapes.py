"""What is on a page, before and after it is arranged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from extraction.content import Block

ASCENT, DESCENT = 0.8, 0.2  # of a font's size


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def grown(self, by: float) -> "Area":
        return Area(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def within(self, other: "Area") -> "Area":
        """The part of it that lies in the other. If there is none, it holds no point."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Area(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def meets(self, other: "Area") -> bool:
        beside = self.right < other.left or other.right < self.left
        return not (beside or self.bottom < other.top or other.bottom < self.top)


@dataclass(slots=True)
class Word:
    """Or any part of one. Its text is in reading order."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    spaced: bool = False  # a space is known to come before it, however narrow the gap
    struck: bool = False
    link: str = ""
    order: int = 0  # in which the page gives it

    @property
    def area(self) -> Area:
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        return Area(self.left, top, self.right, bottom)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


@dataclass(slots=True)
class Phrase:
    """Words on one line with no more than a space between them, from left to right."""

    words: list[Word]
    left: float
    right: float
    baseline: float
    size: float

    @property
    def area(self) -> Area:
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        return Area(self.left, top, self.right, bottom)

    @property
    def text(self) -> str:
        """Roughly: `writing.write` gives it as it is read."""
        return " ".join([word.text for word in self.words])


Line = list[Phrase]


@dataclass(slots=True)
class Passage:
    """A block that may yet turn out to be a heading, which takes the whole document to tell."""

    block: Block
    area: Area
    size: float = 0  # of its text
    bold: bool = False


class Span(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...


def overlap(one: Span, other: Span) -> float:
    """From left to right. Below zero, it is the gap between them."""
    return min(one.right, other.right) - max(one.left, other.left)


def around(areas: Iterable[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))


def area_of(lines: Iterable[Line]) -> Area:
    phrases = [phrase for line in lines for phrase in line]
    return Area(
        min([phrase.left for phrase in phrases]),
        min([phrase.baseline - ASCENT * phrase.size for phrase in phrases]),
        max([phrase.right for phrase in phrases]),
        max([phrase.baseline + DESCENT * phrase.size for phrase in phrases]),
    )


def clusters(areas: Sequence[Area], reach: float) -> list[list[int]]:
    """The indexes of the areas, in groups whose surrounding rectangles are within reach of each other."""
    done: list[list[int]] = []
    growing: list[tuple[Area, list[int]]] = []
    for index in sorted(range(len(areas)), key=lambda index: areas[index].top):
        whole, members, near, apart = areas[index], [index], areas[index].grown(reach), []
        for area, others in growing:
            if area.bottom < near.top:
                done.append(others)
            elif area.meets(near):
                others += members
                whole, members = around([whole, area]), others
            else:
                apart.append((area, others))
        growing = [*apart, (whole, members)]
    return done + [members for _, members in growing]
