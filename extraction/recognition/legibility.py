"""Decides what is text, what is text that the model cannot read, and what only looks like text."""

import re

from extraction.recognition.ink import SKIPPED
from extraction.recognition.lines import Line
from extraction.recognition.spelling import Spelling, Word

UNREADABLE = "[Unreadable text]"
MOST_DOUBT = 0.25
MOST_DOUBT_AMID_UNREADABLE = 0.05  # a foreign letter that looks like a Latin one is read with confidence
FEW_LETTERS = 3
LONG_LINE = 8  # in its own heights. Leaves and bricks are seldom taken for a line as long as this.


def legible(lines: list[Line]) -> list[Line]:
    """A line that cannot be read says so, in place of the model's guess."""
    lost = [line for line in lines if _is_lost(line.spelling)]
    if _length(lost) > _length(lines) / 2:
        lost = [line for line in lines if line.spelling.doubt > MOST_DOUBT_AMID_UNREADABLE]
    lost_ids = set(map(id, lost))
    has_text = any(_is_text(line.spelling) for line in lines if id(line) not in lost_ids)
    if not has_text and not any(map(_is_long, lost)) and not any(map(_is_foreign, lines)):
        return []
    unreadable = Spelling([Word(UNREADABLE, 0, 1)], 0, 0)
    is_vietnamese = _is_vietnamese([word.text for line in lines for word in line.spelling.words])
    kept = []
    for line in lines:
        if id(line) in lost_ids and line.spelling.words:
            kept.append(line._replace(spelling=unreadable))
        elif line.spelling.words:
            is_doubtful = is_vietnamese or (_is_foreign(line) and line.spelling.doubt > MOST_DOUBT)
            kept.append(_with_words_unsure(line) if is_doubtful else line)
    return kept


def _is_vietnamese(words: list[str]) -> bool:
    """The model lacks most of its vowels, and is sure of the ones that it puts in their place."""
    text, holed = "".join(words), sum(SKIPPED in word for word in words)
    return bool(re.search("[ươƯƠồẠ]", text)) or ("đ" in text.lower() and holed > len(words) / 20)


def _with_words_unsure(line: Line) -> Line:
    words = [word.doubted() if any(map(str.isalpha, word.text)) else word for word in line.spelling.words]
    return line._replace(spelling=line.spelling._replace(words=words))


def _is_foreign(line: Line) -> bool:
    return line.spelling.is_print and line.spelling.unsure > 1 and line.area.width > 1.5 * line.area.height


def _is_lost(spelling: Spelling) -> bool:
    return spelling.unsure > FEW_LETTERS and spelling.doubt > MOST_DOUBT


def _is_text(spelling: Spelling) -> bool:
    """Any round thing in a photo passes for an O."""
    letters = sum(letter.isalnum() for word in spelling.words for letter in word.text)
    return spelling.doubt <= MOST_DOUBT and letters > 1


def _is_long(line: Line) -> bool:
    return line.area.width > LONG_LINE * line.area.height


def _length(lines: list[Line]) -> float:
    return sum(line.area.width for line in lines)
