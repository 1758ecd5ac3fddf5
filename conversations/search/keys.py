"""Text as a search compares it."""

import re
import unicodedata

from plumbing.text import pieces_of

TERM_CHARACTERS = 64
PHRASES = 32
# A reply's key is made in its last transaction, which PostgreSQL ends if it idles for most of a lease.
SEARCHED_CHARACTERS = 2_000_000

# Thai and Lao, Tibetan, Burmese, Khmer, kana and Han: the scripts without spaces between words.
UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u312f\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
# Accents, the optional vowels of Hebrew and Arabic, and variation selectors. Other marks are spelling.
_OPTIONAL_MARK = re.compile("[\u0300-\u06ff\u1ab0-\u1aff\u1dc0-\u20ff\ufe00-\ufe2f\U000e0100-\U000e01ef]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "\u0640": ""}
)
_QUOTED_OR_WORD = re.compile(r'["“„]([^"“”]*)["“”]|(\S+)')


def fold(text: str) -> str:
    """Without case, accents or punctuation. Each character folds alone, so offsets can be traced back."""
    return text.translate(_FOLDED)


def search_key(text: str) -> str:
    """The text's terms, each after a space. One key inside another is a match, up to a word's start."""
    return "".join(map(_key_of, pieces_of(text[:SEARCHED_CHARACTERS])))


def _key_of(text: str) -> str:
    terms = _UNSPACED_RUN.sub(_in_pairs, fold(text)).split()
    return "".join(f" {term[:TERM_CHARACTERS]}" for term in terms)


def phrases_of(query: str) -> list[str]:
    """What a text must hold, in any order: each word, and each run of words in quotes."""
    phrases = (quoted or word for quoted, word in _QUOTED_OR_WORD.findall(query))
    return list(dict.fromkeys(phrase for phrase in phrases if search_key(phrase)))[:PHRASES]


def _in_pairs(run: re.Match[str]) -> str:
    """A word may begin at any of these characters, so a term does."""
    text = run[0]
    return f" {' '.join(text[at : at + 2] for at in range(len(text)))} "


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", chr(code)).casefold().translate(_PLAIN_LETTERS)
        folded = "".join(map(_searchable, plain))
        if code < 0x20000:  # beyond it are a million rare ones
            self[code] = folded
        return folded


def _searchable(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Sc", "Sm", "So") or character in "#%&@":
        return f" {character} "
    if category[0] == "M" and _OPTIONAL_MARK.match(character):
        return ""
    if category == "Cf" and character != "\N{ZERO WIDTH SPACE}":
        return ""
    return character if category[0] in "LMN" else " "


_FOLDED = _Folded()
