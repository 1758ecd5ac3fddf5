"""Runs of text, each with the marks of the elements around it, become a paragraph."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from turbohtml import Element

from extraction import notation
from extraction.readers.html.styles import Style, first_font, shift

KEPT_SPACE = "\0"  # stands for a space that must not collapse. Decoded text has no NUL.


class Mark(NamedTuple):
    kind: str
    address: str = ""


class Look(NamedTuple):
    """What text inherits."""

    marks: tuple[Mark, ...] = ()
    font: str = ""
    keeps_space: bool = False
    depth: int = 0  # in lists, quotations and tables


class Run(NamedTuple):
    text: str
    marks: tuple[Mark, ...] = ()


RAISED, LOWERED, STRUCK, HIDDEN, CODE = map(Mark, ["raised", "lowered", "struck", "hidden", "code"])
NOTATIONS: dict[Mark, Callable[[str], str]] = {
    RAISED: notation.raised,
    LOWERED: notation.lowered,
    STRUCK: notation.struck,
    HIDDEN: lambda text: notation.remark("Hidden", text),
    CODE: "`{}`".format,
}
MOST_MARKS = 10  # unclosed tags can pile them up without end


def look_of(element: Element, style: Style, outer: Look) -> Look:
    # An exponent can have its own. Other marks count once, though Word wraps a footnote's number twice.
    nests = element.tag in ("sup", "sub")
    marks = [mark for mark in _marks(element, style) if nests or mark not in outer.marks]
    font = first_font(style.get("font-family") or element.attr("face") or "")
    space = style.get("white-space")
    keeps_space = space.startswith(("pre", "break")) if space else outer.keeps_space
    return Look((*outer.marks, *marks)[:MOST_MARKS], font or outer.font, keeps_space, outer.depth)


def _marks(element: Element, style: Style) -> list[Mark]:
    marks = []
    is_hidden = style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")
    if is_hidden and element.tag != "comment":  # which shows under the pointer
        marks.append(HIDDEN)
    address = (element.attr("href") or "").strip() if element.tag == "a" else ""
    if address and not address.lower().startswith(("#", "javascript:", "data:")):
        marks.append(Mark("link", address))
    if "line-through" in style.get("text-decoration", ""):
        marks.append(STRUCK)
    if element.tag == "code":
        marks.append(CODE)
    height = shift(style) if style and style.get("display", "inline").startswith("inline") else 0
    # LibreOffice writes a footnote's number straight before its text.
    if element.tag == "sup" or height > 0 or element.attr("class") in ("sdfootnotesym", "sdendnotesym"):
        marks.append(RAISED)
    elif element.tag == "sub" or height < 0:
        marks.append(LOWERED)
    return marks


def paragraph(runs: Sequence[Run]) -> str:
    text = re.sub(r" ?\n ?", "\n", re.sub("  +", " ", _marked(runs, 0)))
    return re.sub(r"\n{3,}", "\n\n", text).strip().replace(KEPT_SPACE, " ").rstrip()


def _marked(runs: Sequence[Run], depth: int) -> str:
    """Neighbours with the same mark share it: Word splits a raised "-3" at will."""
    pieces = []
    for marks, group in itertools.groupby(runs, lambda run: run.marks[depth : depth + 1]):
        if marks:
            pieces.append(_mark(_marked(list(group), depth + 1), marks[0]))
        else:
            pieces.extend(run.text for run in group)
    return "".join(pieces)


def _mark(text: str, mark: Mark) -> str:
    if not (core := text.strip(f" \t\n{KEPT_SPACE}")):
        return text
    marked = notation.link(core, mark.address) if mark.address else NOTATIONS[mark](core)
    return text.replace(core, marked, 1)
