"""Writes a phrase as Markdown: its spaces, its raised, lowered and struck text, and its links."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby, pairwise
from typing import NamedTuple

from extraction import notation
from extraction.arranging import direction
from extraction.arranging.shapes import Phrase, Word

NARROWEST_SPACE, LABEL_GAP = 0.16, 0.12  # in font sizes

LEADER = re.compile(r" ?(?:\. ?){6,}")
NEGATED = re.compile("\u0338 ?([=∈≡∼⊂<>])|(.)\u0338")  # a stroke that is printed over a sign
WIDE_SCRIPT = re.compile("[\u3000-\u9fff]{2}")


class Style(NamedTuple):
    link: str = ""
    struck: bool = False
    shift: Callable[[str], str] | None = None


PLAIN = Style()


def write(phrase: Phrase, right_to_left: bool = False) -> str:
    """`right_to_left` is the direction of the paragraph that it is in."""
    pieces = _pieces(phrase)
    text = "".join([text for text, _ in pieces])
    is_turned = not text.isascii() and direction.RIGHT_TO_LEFT.search(text)
    if is_turned or any(style is not PLAIN for _, style in pieces):
        ordered = direction.in_reading_order(pieces, right_to_left) if is_turned else pieces
        links = groupby(ordered, key=lambda piece: piece[1].link)
        text = "".join(notation.link(_styled(list(group)), address) for address, group in links)
    text = LEADER.sub(" … ", text).strip() if ".." in text or ". . ." in text else text
    return (
        NEGATED.sub(lambda found: unicodedata.normalize("NFC", f"{found[1] or found[2]}\u0338"), text)
        if "\u0338" in text
        else text
    )


def _pieces(phrase: Phrase) -> list[tuple[str, Style]]:
    pieces: list[tuple[str, Style]] = []
    before, reach = None, phrase.left
    labels = _labels(phrase)
    for word in phrase.words:
        plain = word.baseline == phrase.baseline and not word.struck and not word.link
        style = (
            PLAIN
            if plain
            else Style(word.link, word.struck, None if id(word) in labels else _shift(word, phrase))
        )
        if before is not None:
            if word.text == before.text and _is_overprinted(word, before):
                continue
            gap = (word.left - reach) / phrase.size
            if (
                word.spaced
                or _is_space(gap, before, word)
                or (id(word) in labels and id(before) not in labels)
            ):
                last = pieces[-1][1]
                pieces.append((" ", style if style == last else _shared(style, last)))
        pieces.append((word.text, style))
        before = word
        if word.right > reach:
            reach = word.right
    return pieces


def _labels(phrase: Phrase) -> set[int]:
    """The ids of small words that only stand beside larger ones. An index or an exponent touches its base."""
    if all(word.baseline == phrase.baseline for word in phrase.words):
        return set()
    found: set[int] = set()
    runs = [list(run) for _, run in groupby(phrase.words, key=lambda word: _shift(word, phrase))]
    for before, run in pairwise(runs):
        is_apart = run[0].left - before[-1].right > LABEL_GAP * phrase.size
        text = " ".join(word.text for word in run)
        if is_apart and _shift(run[0], phrase) and re.match(r"\W?[^\W\d]{2}\D", text):
            found.update(map(id, run))
    return found


def _is_overprinted(word: Word, before: Word) -> bool:
    """Some programs print text twice to make it look bold."""
    return (
        word.left - before.left < 0.1 * word.size and abs(word.baseline - before.baseline) < 0.15 * word.size
    )


def _is_space(gap: float, before: Word, word: Word) -> bool:
    meeting = before.text[-1] + word.text[0]
    if gap < -0.3:  # two numbers that overlap must not become one
        return meeting.isdigit() and before.size == word.size
    return gap > (0.5 if WIDE_SCRIPT.match(meeting) else NARROWEST_SPACE)


def _shared(one: Style, other: Style) -> Style:
    return Style(one.link if one.link == other.link else "", one.struck and other.struck)


def _shift(word: Word, phrase: Phrase) -> Callable[[str], str] | None:
    rise = (phrase.baseline - word.baseline) / phrase.size
    least = 0.08 if word.size < 0.9 * phrase.size else 0.25
    if abs(rise) < least or word.text in "√∑∏∫•☐☑☒":
        return None
    return notation.raised if rise > 0 else notation.lowered


def _styled(pieces: list[tuple[str, Style]]) -> str:
    written = []
    for struck, group in groupby(pieces, key=lambda piece: piece[1].struck):
        shifts = groupby(group, key=lambda piece: piece[1].shift)
        text = "".join((shift or str)("".join(text for text, _ in run)) for shift, run in shifts)
        written.append(notation.struck(text) if struck else text)
    return "".join(written)


def write_line(line: list[Phrase], right_to_left: bool) -> str:
    """A tab keeps two numbers from being read as one, such as 12 and 500."""
    texts = [write(phrase, right_to_left) for phrase in (line[::-1] if right_to_left else line)]
    gaps = ["\t" if before[-1].isdigit() and after[0].isdigit() else " " for before, after in pairwise(texts)]
    return "".join(gap + text for gap, text in zip(["", *gaps], texts, strict=True))
