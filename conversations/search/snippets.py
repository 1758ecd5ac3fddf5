"""The part of a text that shows why it was found."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

from conversations.search.keys import TERM_CHARACTERS, UNSPACED, fold
from plumbing.text import pieces_of

CHARACTERS = 160
CHARACTERS_BEFORE = 24
BLOCK = 1000


@dataclass(frozen=True)
class Snippet:
    text: str
    matches: list[tuple[int, int]]  # each one's start and end, in code points


def pattern_of(phrases: list[str]) -> re.Pattern[str]:
    """Finds the phrases in folded text, the longest first."""
    return re.compile("|".join(map(_expression, sorted(phrases, key=len, reverse=True))))


def snippet_of(text: str, pattern: re.Pattern[str], characters: int = CHARACTERS) -> Snippet:
    start = start_of(text, pattern)
    end = start + characters
    shown = "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
    return Snippet(shown, _matches(shown, pattern))


def _expression(phrase: str) -> str:
    words = fold(phrase).split()
    body = " *".join(re.escape(word[:TERM_CHARACTERS]) for word in words)
    return body if re.match(f"[{UNSPACED}]", words[0]) else f"(?<![^ {UNSPACED}]){body}"


def _unfolded(text: str, offset: int) -> int:
    """Where an offset of the folded text lies in the text. By blocks first, since it may be long."""
    at = 0
    for step in (BLOCK, 1):
        while at < len(text) and (length := len(fold(text[at : at + step]))) <= offset:
            at, offset = at + step, offset - length
    return at


def start_of(text: str, pattern: re.Pattern[str]) -> int:
    """A little before the first match."""
    offset = 0
    for piece in pieces_of(text):
        stretch = text[offset : offset + len(piece) + BLOCK]  # a phrase may reach into the next piece
        if first := pattern.search(fold(stretch)):
            return _start_before(text, offset + _unfolded(stretch, first.start()))
        offset += len(piece)
    return 0


def _start_before(text: str, match: int) -> int:
    if match <= CHARACTERS_BEFORE:
        return 0
    space = re.compile(r"\s").search(text, match - CHARACTERS_BEFORE, match)
    return space.end() if space else match - CHARACTERS_BEFORE // 2


def _matches(text: str, pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    ends = list(accumulate(len(fold(character)) for character in text))
    matches: list[tuple[int, int]] = []
    for match in pattern.finditer(fold(text)):
        start = bisect_right(ends, match.start())
        end = bisect_right(ends, ends[bisect_left(ends, match.end())])  # with the accents that follow
        if matches and start <= matches[-1][1]:
            start = matches.pop()[0]
        matches.append((start, end))
    return matches
