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
from extraction.arranging.lines import by_left
from extraction.arranging.shapes import Span, around
from extraction.content import Block
from extraction.readers.pdf import objects, spelling
from extraction.readers.pdf.characters import Characters
from extraction.readers.pdf.marks import WordIndex

SLIVER = 0.1  # in points


@dataclass
class Hidden:
    """The part of a line that lies on one side of its clip."""

    text: str
    area: Area
    clip: Area


def without_hidden(page: pypdfium2.PdfPage, everything: objects.Group) -> tuple[Characters, list[Hidden]]:
    characters = Characters(page)
    clips = dict(everything.clipped_text(characters.turn))
    if not clips:
        return characters, []
    outside = _outside(characters, clips)
    hidden = list(_stretches(characters, outside))
    # PDFium sorts a line's objects from left to right, and would shuffle hidden letters among the others.
    shown = {characters.object(at) for at in range(len(characters.text)) if at not in outside}
    for address in clips.keys() - shown:
        objects.hide(address)
    characters = Characters(page)
    outside = _outside(characters, clips)
    characters.text = "".join(["\n" if at in outside else each for at, each in enumerate(characters.text)])
    return characters, hidden + list(_halved(characters, clips))


def _halved(characters: Characters, clips: dict[int, Area]) -> Iterator[Hidden]:
    """A browser leaves the hidden letters out of the file, so only the one on the edge tells of them."""
    for at, letter in enumerate(characters.text):
        if (clip := clips.get(characters.object(at))) and not letter.isspace():
            area, ink = characters.area(at), characters.ink(at)
            if min(area.right, ink.right) > clip.right + SLIVER:
                yield Hidden("", area._replace(left=area.right), clip)
                characters.breaks.append(at + 1)
            elif max(area.left, ink.left) < clip.left - SLIVER:
                yield Hidden("", area._replace(right=area.left), clip)
                characters.breaks.append(at)


def _outside(characters: Characters, clips: dict[int, Area]) -> dict[int, Area]:
    """The index and the clip of each character that is hidden for the most part."""
    found = {}
    for at in range(len(characters.text)):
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
        words, text = sorted(index.within(line), key=by_left), each.text
        if words and _touch(words[-1], each.area):
            text = words[-1].text + text
            _shorten(words[-1], at_end=True)
        elif words and _touch(each.area, words[0]):
            text += words[0].text
            _shorten(words[0], at_end=False)
        if each.text:
            yield Passage(Block(notation.remark("Cut off on the page", text)), each.area)


def _touch(left: Span, right: Span) -> bool:
    return abs(right.left - left.right) < 1


def _shorten(word: Word, *, at_end: bool) -> None:
    """It also gives up some of its width, which leaves the gap that parts two cells."""
    room = min(word.size, 0.9 * (word.right - word.left))
    if at_end:
        word.text, word.right = word.text + "…", word.right - room
    else:
        word.text, word.left, word.spaced = "…" + word.text, word.left + room, True
