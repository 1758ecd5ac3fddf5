"""Finds a person's names in a text, however they are spelt there.

Names and text are both folded, a character at a time, so that a match leads back to its place in the text.
"""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from urllib.parse import unquote

from conversations.search.keys import UNSPACED, fold
from conversations.sources.references import PATTERN as REFERENCE
from plumbing.text import clean
from privacy.errors import PrivacyError

Span = tuple[int, int]

MOST_NAMES = 20
SHORTEST_NAME, LONGEST_NAME = 2, 200
MOST_WORDS_REORDERED = 6

SEAM = "\x1f"  # joins the texts of one row, since a name can begin in one part and end in the next
_UMLAUT = "\u02ba"  # follows the plain letter of ä, ö, ü, ø or å in a folded text
_DOTS_OR_RING = "\u0308\u030a"
_FILLER = "\N{WORD JOINER}"  # folds to nothing

_GAP = f"[ |+{SEAM}]{{0,20}}"
_BETWEEN_WORDS = f"{_GAP}(?:[a-z] {{1,3}})??"  # a middle initial may stand there
_LETTER = re.compile(f"[aou]{_UMLAUT}|(?:[aou]e|aa)(?!{_UMLAUT})|[^{_UMLAUT}]")
_JOINS_ITS_NEIGHBOURS = re.compile(f"[{UNSPACED}\uac00-\ud7af]")
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\[nrt]|(?:%[0-9a-fA-F]{2})+|&#?\w{2,8};")


def tidy_names(entered: str) -> str:
    """One to a line. A refusal gives the line's number, since its message may be logged."""
    lines = [" ".join(line.split()) for line in clean(entered).splitlines()]
    for number, line in enumerate(lines, 1):
        if line and (len(line) > LONGEST_NAME or sum(map(str.isalnum, fold(line))) < SHORTEST_NAME):
            raise PrivacyError(
                f"Line {number} is no name. A name has {SHORTEST_NAME} letters or digits at least, "
                f"and {LONGEST_NAME} characters at most."
            )
    names = list(dict.fromkeys(filter(None, lines)))
    if not 1 <= len(names) <= MOST_NAMES:
        raise PrivacyError(f"Enter 1 to {MOST_NAMES} names, each on a line of its own.")
    return "\n".join(names)


class Names:
    def __init__(self, lines: str) -> None:
        spellings = {_pattern(order) for name in lines.splitlines() for order in _orders(name)}
        self._patterns = [re.compile(spelling) for spelling in spellings if spelling]

    def find(self, text: str) -> list[Span]:
        """In order, and without overlaps."""
        spans = [span for form in {text, _ESCAPE.sub(_unescaped, text)} for span in self._matches(form)]
        if spans and "[[source:" in text:  # a customer's number may happen to be part of an id
            blanked = REFERENCE.sub(lambda match: "\0" * len(match[0]), text)
            spans = [(start, end) for start, end in spans if blanked[start:end] == text[start:end]]
        return merged(spans)

    def _matches(self, text: str) -> Iterator[Span]:
        folded = text.translate(_FOLDED)
        ends: list[int] = []  # where each character of the text ends in the folded one
        for pattern in self._patterns:
            at = 0
            while match := pattern.search(folded, at):
                ends = ends or list(accumulate(len(_FOLDED[ord(character)]) for character in text))
                start = bisect_right(ends, match.start())
                end = max(bisect_right(ends, match.end()), bisect_right(ends, match.end() - 1) + 1)
                genitive = text[end : end + 1] in ("s", "S") and _is_edge(text, end + 1)
                if _is_edge(text, start) and (genitive or _is_edge(text, end)):
                    yield start, end
                at = match.start() + 1


def merged(spans: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        else:
            result.append((start, end))
    return result


def _orders(name: str) -> list[list[str]]:
    """Any word may come first, since a surname can have several."""
    words = name.replace(",", " ").split()
    starts = range(len(words) if len(words) <= MOST_WORDS_REORDERED else 1)
    return [" ".join(words[start:] + words[:start]).translate(_FOLDED).split() for start in starts]


def _pattern(words: list[str]) -> str:
    return _BETWEEN_WORDS.join(map(_word_pattern, words))


def _word_pattern(word: str) -> str:
    letters = map(_letter_pattern, _LETTER.findall(word))
    return (_GAP if word.isdigit() else f"{SEAM}?").join(letters)


def _letter_pattern(letter: str) -> str:
    plain, second = re.escape(letter[0]), letter[1:]
    if second == _UMLAUT:
        return f"{plain}[{_UMLAUT}e{'a' if plain == 'a' else ''}]?"
    if second:
        return f"{plain}(?:{_UMLAUT}|{SEAM}?{second}{_UMLAUT}?)"
    return f"{plain}{_UMLAUT}?"


def _is_edge(text: str, at: int) -> bool:
    """Whether a word can begin or end here, as it can in `InvoiceMueller2024`."""
    if not 0 < at < len(text):
        return True
    before, after = text[at - 1], text[at]
    if _JOINS_ITS_NEIGHBOURS.search(before + after) or (before.islower() and after.isupper()):
        return True
    return not ((before + after).isalpha() or (before + after).isdigit())


def _unescaped(escape: re.Match[str]) -> str:
    """What JSON, an address or HTML means by it. It keeps its length, so that positions stay true."""
    text = escape[0]
    if text.startswith("\\"):
        plain = chr(int(text[2:], 16)) if text[1] == "u" else " "
    else:
        plain = unquote(text) if text.startswith("%") else html.unescape(text)
    return plain.ljust(len(text), _FILLER)


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFD", chr(code).casefold().replace("ø", "ö"))
        folded = fold(letters) + (_UMLAUT if letters[-1] in _DOTS_OR_RING else "")
        if code < 0x20000:
            self[code] = folded
        return folded


_FOLDED = _Folded({ord(SEAM): SEAM})
