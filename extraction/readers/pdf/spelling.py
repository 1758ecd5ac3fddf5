"""Turns the characters that a PDF stores into the ones that a person would type."""

import re
import unicodedata
from bisect import bisect

from extraction import symbols
from extraction.arranging import Word
from extraction.arranging.direction import RIGHT_TO_LEFT

UNREADABLE = "\ufffd"
LINE_END_HYPHEN = "\x02"  # as PDFium gives it
NEEDS_ORDERING = RIGHT_TO_LEFT
SHAPED = re.compile(
    "[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]"
)  # ligatures, and other forms of plain letters
MEANINGLESS = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufffe\uffff]")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
SYMBOL_FONT = re.compile("symbol|dings|dingbats", re.IGNORECASE)


def spell(text: str, font: str, unmapped: bool) -> str:
    if "ings" in font or "Symbol" in font:
        text, unmapped = _symbols(text, font, unmapped)
    if unmapped:
        return UNREADABLE * len(text)
    if text.isascii() and text.isprintable():
        return text
    text = text.replace(LINE_END_HYPHEN, "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if RIGHT_TO_LEFT.search(text):
        text = _ligature_in_reading_order(text)
    text = SHAPED.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip(), text)
    return MEANINGLESS.sub(UNREADABLE, INVISIBLE.sub("", text))


def _symbols(text: str, font: str, unmapped: bool) -> tuple[str, bool]:
    """What the font maps to a sign in Unicode is right already."""
    is_code = unmapped or "ings" in font
    signs = [
        symbols.translate(each, font)
        if is_code or each >= "\uf000" or (each.isascii() and each.isalpha())
        else each
        for each in text
    ]
    return "".join(signs), unmapped and signs == list(text)


def _ligature_in_reading_order(text: str) -> str:
    """PDFium reverses the letters of one glyph, unless it took them from a presentation form."""
    return text if re.fullmatch("ل[اأإآ]|الله", text) else text[::-1]


def with_accents_placed(words: list[Word]) -> list[Word]:
    """Right-to-left vowel marks are glyphs of their own. Each joins the letter that it stands on."""
    marks = [word for word in words if unicodedata.combining(word.text[0]) and RIGHT_TO_LEFT.match(word.text)]
    if not marks:
        return words
    taken = set(map(id, marks))
    letters = [word for word in words if id(word) not in taken]
    by_left = sorted(letters, key=lambda word: word.left)
    lefts = [word.left for word in by_left]
    for mark in marks:
        x = mark.centre[0]
        near = by_left[bisect(lefts, x - 1.5 * mark.size) : bisect(lefts, x + mark.size)]
        level = [word for word in near if abs(word.baseline - mark.baseline) < 0.7 * mark.size]
        if level:
            min(level, key=lambda word: max(word.left - x, x - word.right)).text += mark.text
    return letters
