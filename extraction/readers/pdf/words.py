"""Makes words of a page's characters. A word ends at a space, a gap, or a change of size or height."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

from extraction.arranging import Area, Word
from extraction.arranging.direction import RIGHT_TO_LEFT
from extraction.readers.pdf import calls, spelling
from extraction.readers.pdf.characters import SLANTED, Characters, Style
from extraction.readers.pdf.frame import in_pdf, upright
from extraction.readers.pdf.syllables import COMPOSED_SCRIPT

UNSPACED = re.compile(r"[^ \t\r\n\xa0\u2000-\u200a\u3000]+")
BAND = 20  # points of height, by which cuts are looked up


def words_of(characters: Characters, cuts: Sequence[Area], visible: Area) -> dict[int, list[Word]]:
    """By their turn. A word in which a cut ends, such as a link or a line, is given letter by letter."""
    words: dict[int, list[Word]] = defaultdict(list)
    lefts, rights, ends = characters.lefts, characters.rights, _ends_by_height(cuts)
    for start, end, style, baseline in _styled_pieces(characters, visible):
        word = _word(characters, start, end, style, baseline)
        if style.turn != characters.turn:
            _turn(word, characters, start, end, style.turn)
        elif ends and any(word.left < x < word.right for x in ends.get(int(baseline // BAND), ())):
            edges = [
                at
                for at in range(start + 1, end)
                if lefts[at] != lefts[at - 1] or rights[at] != rights[at - 1]
            ]
            letters = [_word(characters, *span, style, baseline) for span in pairwise([start, *edges, end])]
            words[style.turn] += [letter for letter in letters if letter.text]
            continue
        if word.text:
            words[style.turn].append(word)
    return words


def _word(characters: Characters, start: int, end: int, style: Style, baseline: float) -> Word:
    text, left, right = characters.text[start:end], characters.lefts[start], characters.rights[end - 1]
    size = style.size
    if (
        not (text.isascii() and text.isprintable())
        or style.has_signs
        or calls.is_unmapped_at(characters.reference, start) == 1
    ):
        font = spelling.font_meant(characters.font(start), text, (right - left) / style.size)
        unmapped = [characters.is_unmapped(at) for at in range(start, end)]
        text = spelling.spell(text, font, unmapped, characters.trusts_numbers)
        if RIGHT_TO_LEFT.match(text):
            return Word(text, left, right, baseline, style.size, style.bold, _is_leftmost(characters, start))
        if COMPOSED_SCRIPT.match(text) and characters.is_guessed(start - 1):
            return Word(text, left, right, baseline, style.size, style.bold)
    # PDFium also gives a space between pieces that are far apart, or out of order.
    is_near = start > 1 and -0.2 * size < left - characters.rights[start - 2] < size
    return Word(text, left, right, baseline, size, style.bold, is_near and characters.text[start - 1] == " ")


def _is_leftmost(characters: Characters, at: int) -> bool:
    """Of the characters between two spaces, in whichever order PDFium has them."""
    start, end = characters.text.rfind(" ", max(at - 30, 0), at) + 1, characters.text.find(" ", at, at + 30)
    is_word = 0 < start < end and characters.text[start:end].isprintable()
    return is_word and characters.lefts[at] == min(characters.lefts[start:end])


def _turn(word: Word, characters: Characters, start: int, end: int, turn: int) -> None:
    """Measures it along its own direction."""
    first, last = (
        upright(max(turn, 0), *in_pdf(characters.turn, characters.area(at))) for at in (start, end - 1)
    )
    word.left, word.right = min(first.left, last.left), max(first.right, last.right)
    word.spaced = turn == SLANTED and characters.text[start - 1].isspace()


def _styled_pieces(characters: Characters, visible: Area) -> Iterator[tuple[int, int, Style, float]]:
    """With their baselines. Asking PDFium takes long, so plain text keeps its style while it is level."""
    lefts, tops, rights, bottoms = characters.lefts, characters.tops, characters.rights, characters.bottoms
    left, top, right, bottom = visible
    level, style, baseline = None, None, 0.0
    for start, end in _pieces(characters):
        if rights[end - 1] < left or lefts[start] > right or bottoms[start] < top or tops[start] > bottom:
            continue
        if style is None or (tops[start], bottoms[start]) != level:
            style = characters.style(start)
            baseline = characters.baseline(start, style.turn)
            if spelling.TEX_LARGE_SIGNS.search(style.font):  # they hang from their origin
                baseline = characters.ink(start).centre[1] + 0.25 * style.size
            is_plain = style.turn == characters.turn and not style.bold and not style.has_signs
            level = (tops[start], bottoms[start]) if is_plain else None
        yield start, end, style, baseline


def _pieces(characters: Characters) -> Iterator[tuple[int, int]]:
    breaks = iter(sorted(characters.breaks + _breaks(characters)))
    cut = 0
    for found in UNSPACED.finditer(characters.text):
        start, end = found.span()
        while cut < end:
            if cut > start:
                yield start, cut
                start = cut
            cut = next(breaks, len(characters.text))
        yield start, end


def _breaks(characters: Characters) -> list[int]:
    """The indexes of the glyphs that do not go on from the one before. A ligature's letters share a box."""
    text, lefts, rights = characters.text, characters.lefts, characters.rights
    breaks = []
    last_left = last_top = last_right = last_bottom = reach = 0.0
    glyphs = zip(count(), text, lefts, characters.tops, rights, characters.bottoms)
    for at, letter, left, top, right, bottom in glyphs:
        if letter == " ":  # a word ends here anyway, so the next glyph may be anywhere
            last_left, last_right = -math.inf, math.inf
            continue
        if top != last_top or bottom != last_bottom:
            breaks.append(at)
            last_top, last_bottom, reach = top, bottom, (bottom - top) / 4
        elif not last_left < left <= last_right + reach and (left != last_left or right != last_right):
            breaks.append(at)
        last_left, last_right = left, right
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return breaks
    # PDFium's order of right-to-left text is often wrong, so each glyph is placed by itself.
    for found in UNSPACED.finditer(text):
        if RIGHT_TO_LEFT.search(found[0]):
            inner = range(found.start() + 1, found.end())
            breaks += [at for at in inner if lefts[at] != lefts[at - 1] or rights[at] != rights[at - 1]]
    return breaks


def _ends_by_height(cuts: Sequence[Area]) -> dict[int, set[float]]:
    ends: dict[int, set[float]] = defaultdict(set)
    for cut in cuts:
        for band in range(int(cut.top // BAND), int(min(cut.bottom, cut.top + 1000) // BAND) + 2):
            ends[band].update((cut.left, cut.right))
    return ends
