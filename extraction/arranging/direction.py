"""Puts Arabic and Hebrew, which a page has from left to right like all else, back in reading order.

This undoes Unicode's bidirectional algorithm for one level of nesting. The libraries only apply it.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

from extraction.arranging.shapes import Phrase

Style = TypeVar("Style")

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

# Over a letter for each piece: R and L for the directions, 0 for digits, "," for what may part the digits of
# a number, and "$" or "%" for a sign that goes with one.
CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "0", "AN": "0", "CS": ",", "ES": "-", "ET": "$"}
NUMBER = r"\$*0+(?:[,-]0+)*[%$]*"
KEPT_IN_RIGHT_TO_LEFT = re.compile(rf"(?:{NUMBER})?L(?:[^R]*[L0][%$]*)?|{NUMBER}")
TURNED_IN_LEFT_TO_RIGHT = re.compile(r"R(?:[^L]*R)?")
BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}


def is_right_to_left(phrases: Iterable[Phrase]) -> bool:
    """By its two ends if they agree, since a sentence may quote much of another script. Else by a third."""
    text = "".join([word.text for phrase in phrases for word in phrase.words])
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    turned = [bool(RIGHT_TO_LEFT.match(letter)) for letter in text if letter.isalpha()] or [False]
    share = sum(turned) / len(turned)
    return share > {0: 0.6, 1: 1 / 3, 2: 0.15}[turned[0] + turned[-1]]


def in_reading_order(pieces: list[tuple[str, Style]], right_to_left: bool) -> list[tuple[str, Style]]:
    pieces = [(part, style) for text, style in pieces for part in _parts(text)]
    classes = "".join(_class_of(text) for text, _ in pieces)
    runs = (
        [(0, len(pieces))]
        if right_to_left
        else [run.span() for run in TURNED_IN_LEFT_TO_RIGHT.finditer(classes)]
    )
    for start, end in runs:
        for kept in KEPT_IN_RIGHT_TO_LEFT.finditer(classes, start, end):
            pieces[kept.start() : kept.end()] = pieces[kept.start() : kept.end()][::-1]
        pieces[start:end] = _with_brackets_mended(pieces[start:end][::-1])
    return pieces


def _parts(text: str) -> list[str]:
    """What is already in reading order stays whole."""
    return [text] if RIGHT_TO_LEFT.search(text) or text.startswith(("[", "$\\")) else list(text)


def _class_of(text: str) -> str:
    if RIGHT_TO_LEFT.search(text):
        return "," if text == "\u060c" else "R"
    if text in "%٪":  # it follows its number, on whichever side it is shown
        return "%"
    return CLASSES.get(unicodedata.bidirectional(text[0]), " ")


def _with_brackets_mended(pieces: list[tuple[str, Style]]) -> list[tuple[str, Style]]:
    """Programs disagree on whether to store a mirrored bracket as it looks. Its place tells what it is."""
    mended, is_open = [], False
    texts = [" ", *(text for text, _ in pieces), " "]
    for before, (text, style), after in zip(texts, pieces, texts[2:], strict=False):
        if text in BRACKETS:
            starts, ends = before == " ", after in " .,:;!?\u060c"
            is_open = starts if starts != ends else not is_open
            text = BRACKETS[text][not is_open]
        mended.append((text, style))
    return mended
