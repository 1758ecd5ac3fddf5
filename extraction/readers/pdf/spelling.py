"""Turns the characters that a PDF stores into the ones that a person would type."""

import functools
import re
import unicodedata

from extraction import symbols
from extraction.arranging.direction import RIGHT_TO_LEFT

UNREADABLE = "\ufffd"
LINE_END_HYPHEN = "\x02"  # as PDFium gives it
SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]")  # ligatures, and other forms of letters
MEANINGLESS = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufffe\uffff]")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")

# TeX's fonts often have no map to Unicode. These are their commonest signs that PDFium does not know.
TEX_LARGE_SIGNS = re.compile(r"CMEX\d|[tP]xex")
TEX_SIGNS = {
    TEX_LARGE_SIGNS: dict(enumerate("()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩"))
    | dict(zip(b"HIPQRXYZhinopqrs", "∮∮∑∏∫∑∏∫[]{}√√√√", strict=True)),
    re.compile(r"CMB?SY\d|[tP]xsys?$"): dict(
        zip(b"\x0c\x1c\x1d'06bcdehik", "⊙≪≫≃′\u0338⌊⌋⌈⌉⟨⟩‖", strict=True)
    ),
    re.compile(r"CMMIB?\d|txmi\d?$"): dict(zip(b"\x0f?`", "ϵ⋆ℓ", strict=True)),
}
TEX_LIGATURES = dict(
    zip(
        b"\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f",
        ["ff", "fi", "ffi", "ffl", "ff", "fi", "fl", "ffi", "ffl"],
        strict=True,
    )
)


@functools.lru_cache(maxsize=256)
def has_signs(font: str) -> bool:
    return symbols.translate("a", font) != "a"


def font_meant(font: str, text: str, width: float) -> str:
    """LibreOffice draws both Symbol and Wingdings with a font of its own, and keeps only their codes."""
    if not font.endswith("OpenSymbol") or not "\uf020" <= text[0] <= "\uf0ff":
        return font
    code = ord(text[0]) - symbols.PRIVATE_USE
    is_shape = len(text) == 1 and code in b"lmnopqrstuvx" and width > 0.72  # wider than a Greek letter
    return "Wingdings" if is_shape or code in b"\x9f\xa7\xa8\xd8\xe0\xe8\xfb\xfc\xfd\xfe" else "Symbol"


def spell(text: str, font: str, unmapped: list[bool], trusts_numbers: bool) -> str:
    """An unmapped character is only its number in the font."""
    if any(unmapped) or has_signs(font):
        text = "".join(
            _unmapped(each, font, trusts_numbers) if flag else _mapped(each, font)
            for each, flag in zip(text, unmapped, strict=True)
        )
    text = text.replace(LINE_END_HYPHEN, "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if RIGHT_TO_LEFT.search(text):
        text = _ligature_in_reading_order(text)
    text = SHAPED.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip(), text)
    return MEANINGLESS.sub(UNREADABLE, INVISIBLE.sub("", text))


def _mapped(character: str, font: str) -> str:
    """Symbol has digits and signs such as ° under their own names. Wingdings has none."""
    is_code = character >= "\uf000" or (character.isascii() and character.isalpha()) or "dings" in font
    return symbols.translate(character, font) if is_code else character


def _unmapped(character: str, font: str, trusts_numbers: bool) -> str:
    if has_signs(font):
        return symbols.translate(character, font)
    for fonts, signs in TEX_SIGNS.items():
        if fonts.search(font):
            return signs.get(ord(character), UNREADABLE)
    return character.translate(TEX_LIGATURES) if trusts_numbers else UNREADABLE


def _ligature_in_reading_order(text: str) -> str:
    """PDFium reverses the letters of one glyph, unless it took them from a presentation form."""
    return text if re.fullmatch("ل[اأإآ]|الله", text) else text[::-1]
