"""Takes out the text that a clipping path hides, such as what does not fit in a table's cell.

It would mix with the text that is shown in its place, so it is given beside the page's text.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2

from extraction import notation
from extraction.arranging import Area, Passage, Word
from extraction.arranging.direction import RIGHT_TO_LEFT, in_reading_order
from extraction.arranging.shapes import around
from extraction.content import Block
from extraction.readers.pdf import objects, spelling
from extraction.readers.pdf.characters import Characters
from extraction.readers.pdf.marks import WordIndex


@dataclass
class Hidden:
    """The part of a line that lies on one side of its clip."""

    text: str
    area: Area
    clip: Area


def without_hidden(page: pypdfium2.PdfPage, everything: objects.Group) -> tuple[Characters, list[Hidden]]:
    characters = Characters(page)
    clipped = list(everything.clipped_text(characters.turn))
    clips = {address: clip for address, _, clip in clipped}
    outside = _outside(characters, clips)
    if not outside:
        return characters, []
    hidden = list(_stretches(characters, outside))
    # PDFium sorts a line's objects from left to right, and would shuffle hidden letters among the others.
    shown = {characters.object(at) for at in range(len(characters.text)) if at not in outside}
    for address in clips.keys() - shown:
        objects.hide(address)
    characters = Characters(page)
    outside = _outside(characters, clips)
    characters.text = "".join(["\n" if at in outside else each for at, each in enumerate(characters.text)])
    return characters, hidden


def _outside(characters: Characters, clips: dict[int, Area]) -> dict[int, Area]:
    """The index and the clip of each character that is hidden for the most part."""
    found = {}
    for at in range(len(characters.text) if clips else 0):
        clip = clips.get(characters.object(at))
        if clip and not clip.holds(*characters.area(at).centre) and not _is_whole(characters, at, clip):
            found[at] = clip
    return found


def _is_whole(characters: Characters, at: int, clip: Area) -> bool:
    """Some fonts claim far more height than their letters have."""
    ink = characters.ink(at)
    return ink.height > clip.height / 3 and ink.within(clip.grown(0.5)) == ink


def _stretches(characters: Characters, outside: dict[int, Area]) -> Iterator[Hidden]:
    lines: dict[tuple[Area, int, bool], list[int]] = defaultdict(list)
    for at, clip in outside.items():
        if characters.text[at] not in "\r\n":
            baseline = round(characters.baseline(at, characters.turn))
            lines[clip, baseline, characters.lefts[at] < clip.left].append(at)
    for (clip, _, _), indexes in lines.items():
        if (text := _text(characters, indexes)).strip():
            yield Hidden(text, around(map(characters.area, indexes)), clip)


def _text(characters: Characters, indexes: list[int]) -> str:
    """The spaces that PDFium guessed here may be due to the letters that are shown, so gaps decide."""
    pieces, reach = [], None
    for at in sorted(indexes, key=characters.lefts.__getitem__):
        if not characters.is_guessed(at):
            area, letter = characters.area(at), characters.text[at]
            if reach is not None and area.left - reach > 0.15 * area.height:
                pieces.append((" ", None))
            unmapped = [characters.is_unmapped(at)]
            text = spelling.spell(letter, characters.font(at), unmapped, characters.trusts_numbers)
            pieces.append((text, None))
            reach = area.right
    if any(RIGHT_TO_LEFT.match(text) for text, _ in pieces):
        pieces = in_reading_order(pieces, right_to_left=True)
    return "".join(text for text, _ in pieces)


def passages(hidden: list[Hidden], index: WordIndex) -> Iterator[Passage]:
    """The word at a cut gets an ellipsis, so that a part of a number is not taken for all of it."""
    for each in hidden:
        line = Area(each.clip.left, each.area.top, each.clip.right, each.area.bottom).within(each.clip)
        words, text = index.within(line), each.text
        if word := _touching(words, each.area.left, "right"):
            text, word.text = word.text + text, word.text + "…"
        elif word := _touching(words, each.area.right, "left"):
            text, word.text = text + word.text, "…" + word.text
        yield Passage(Block(notation.remark("Cut off on the page", text)), each.area)


def _touching(words: list[Word], x: float, side: str) -> Word | None:
    return next((word for word in words if abs(getattr(word, side) - x) < 0.15 * word.size), None)
