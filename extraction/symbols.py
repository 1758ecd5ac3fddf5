"""A symbol font draws other signs in the places of letters: "m" in Symbol is μ, and "þ" in Wingdings is ☑."""

import functools
import re

from extraction.notation import TICKED, UNTICKED

PRIVATE_USE = 0xF000  # programs store a sign at its code, or this much higher
FONT = re.compile(
    r"(?:[a-z]{6}\+)?(symbol|webdings|wingdings)[ -]?([23]?)(?:[ ,-]?(?:mt|regular|bold|italic))*"
)
# Unicode has a rare sign for each of these fonts' boxes. A model knows the usual ones.
BOXES = str.maketrans(dict.fromkeys("🞎🞏🞐❑❒◻□", UNTICKED) | dict.fromkeys("🗷⌧⮽🗵", TICKED) | {"🗹": "☑"})


def translate(text: str, font: str) -> str:
    """Text in any other font stays as it is. The name may be a PDF's, such as ABCDEF+SymbolMT."""
    table = _table(font)
    return text.translate(table) if table else text


@functools.lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str]:
    named = FONT.fullmatch(font.strip("'\" ").lower())
    if not named:
        return {}
    from mammoth.docx.dingbats import dingbats

    family = " ".join(named.groups()).strip().capitalize()
    signs = {code: chr(sign).translate(BOXES) for (name, code), sign in dingbats.items() if name == family}
    typed = {ord(bytes([code]).decode("cp1252", "replace")): sign for code, sign in signs.items()}
    typed.pop(0xFFFD, None)
    return signs | typed | {PRIVATE_USE + code: sign for code, sign in signs.items()}
