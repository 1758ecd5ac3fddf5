"""Letters that are drawn as several glyphs: accents, vowel marks, and the syllables of Indic scripts."""

import ctypes
import re
import unicodedata
from bisect import bisect
from collections import defaultdict

import pypdfium2.raw as pdfium

from extraction.arranging.direction import RIGHT_TO_LEFT
from extraction.arranging.shapes import Area, Word, around
from extraction.readers.pdf import calls, objects
from extraction.readers.pdf.characters import Characters

ACCENTS = dict(
    zip(
        "´`¨ˆ˜¸ˇ˘˚˙¯˝",
        "\u0301\u0300\u0308\u0302\u0303\u0327\u030c\u0306\u030a\u0307\u0304\u030b",
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
COMPOSED_SCRIPT = re.compile("[\u0590-\u109f\u1780-\u17ff]")  # from Hebrew to Burmese, and Khmer
LONGEST_SYLLABLE = 8


def place_accents(characters: Characters) -> None:
    """TeX prints ü as ¨ and u in one place."""
    if not ACCENT.search(characters.text):
        return
    text = list(characters.text)
    for at in (found.start() for found in ACCENT.finditer(characters.text)):
        x, y = characters.area(at).centre
        for other in range(max(at - 1, 0), min(at + 4, len(text))):
            if other != at and text[other].isalpha() and characters.area(other).grown(-0.5).holds(x, y):
                letter = unicodedata.normalize(
                    "NFC", text[other].replace("ı", "i") + ACCENTS[characters.text[at]]
                )
                if len(letter) == 1:
                    text[at], text[other] = "\n", letter
                break
    characters.text = "".join(text)


def take_syllables(everything: objects.Group, characters: Characters) -> list[Word]:
    """A PDF states the text of such a group of glyphs, but PDFium scatters or repeats it."""
    if not COMPOSED_SCRIPT.search(characters.text):
        return []
    spans: dict[int, tuple[int, str]] = {}  # by text object
    areas: dict[int, list[Area]] = defaultdict(list)
    for address, outer in everything.find(objects.TEXT):
        thing = objects.thing_at(address)
        if span := _stated_text(thing):
            spans[address] = span
            areas[span[0]].append(objects.area_of(thing, outer, characters.turn))
    words: dict[int, Word] = {}
    text = list(characters.text)
    for at in range(len(text) if spans else 0):
        if (span := spans.get(characters.object(at))) and not text[at].isspace():
            text[at], style, area = "\n", characters.style(at), around(areas[span[0]])
            baseline = characters.baseline(at, characters.turn)
            words.setdefault(span[0], Word(span[1], area.left, area.right, baseline, style.size, style.bold))
    characters.text = "".join(text)
    return list(words.values())


def _stated_text(thing: object) -> tuple[int, str] | None:
    """With the address of the mark that holds it, which the other glyphs of the syllable share."""
    count = pdfium.FPDFPageObj_CountMarks(thing)
    if count < 1:
        return None
    mark = pdfium.FPDFPageObj_GetMark(thing, count - 1)
    buffer, length = (ctypes.c_ubyte * (2 * LONGEST_SYLLABLE + 2))(), ctypes.c_ulong()
    pdfium.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, len(buffer), length)
    text = bytes(buffer[: length.value]).decode("utf-16", "replace")
    return (calls.address(mark), text) if COMPOSED_SCRIPT.match(text) and " " not in text else None


def with_vowel_marks_placed(words: list[Word]) -> list[Word]:
    """Each right-to-left mark joins the letter that it stands on."""
    marks = [word for word in words if word.text[0] > "\u0590" and _is_vowel_mark(word.text)]
    if not marks:
        return words
    letters = [word for word in words if not _is_vowel_mark(word.text)]
    by_left = sorted(letters, key=lambda word: word.left)
    lefts = [word.left for word in by_left]
    for mark in marks:
        x = mark.centre[0]
        near = by_left[bisect(lefts, x - 1.5 * mark.size) : bisect(lefts, x + mark.size)]
        if level := [word for word in near if abs(word.baseline - mark.baseline) < 0.7 * mark.size]:
            min(level, key=lambda word: max(word.left - x, x - word.right)).text += mark.text
    return letters


def _is_vowel_mark(text: str) -> bool:
    return all(map(unicodedata.combining, text)) and bool(RIGHT_TO_LEFT.match(text))
