"""In RTF, the font says which code page a text is in."""

import codecs
from typing import NamedTuple

from extraction import symbols
from extraction.readers.rtf.groups import Group, Word

SYMBOLS = 2
CHARSETS = {
    0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254,
    163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
    78: 932, 79: 949, 80: 936, 81: 950, 85: 10006, 86: 10081, 88: 10029, 89: 10007,
}  # fmt: skip
MAC = {
    10000: "mac-roman",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    10081: "mac-turkish",
}
SIGNS = {
    "line": "\n", "tab": "\t", "~": " ", "_": "-", "emdash": "—", "endash": "\u2013", "bullet": "•",
    "lquote": "\u2018", "rquote": "\u2019", "ldblquote": "“", "rdblquote": "”",
    "zwj": "\u200d", "zwnj": "\u200c",
    **dict.fromkeys(["emspace", "enspace", "qmspace"], " "),
}  # fmt: skip
PLATFORMS = {"mac": 10000, "pc": 437, "pca": 850}


class Font(NamedTuple):
    name: str = ""
    codec: str = ""
    is_symbols: bool = False


class Fonts:
    def __init__(self, root: Group, assumed: str) -> None:
        header = root.words()
        platform = next((page for name, page in PLATFORMS.items() if name in header), 0)
        self.codec = _codec(header.get("ansicpg", platform))
        self.default = header.get("deff", 0)
        self.assumed = assumed  # for a file that names no code page
        self.has_assumed = False
        self.fonts = _table(root.find("fonttbl"))

    def decode(self, text: bytearray | str, number: int | None) -> str:
        font = self.fonts.get(self.default if number is None else number, Font())
        if isinstance(text, str):
            return symbols.translate(text, font.name)
        if font.is_symbols or symbols.translate("a", font.name) != "a":
            signs = "".join(chr(byte if byte <= 32 else symbols.PRIVATE_USE + byte) for byte in text)
            return symbols.translate(signs, font.name)
        if not (font.codec or self.codec or text.isascii()):
            self.has_assumed = True
        return text.decode(font.codec or self.codec or self.assumed, "replace")

    def text(self, group: Group, font: int | None = None) -> str:
        """Without any marks."""
        pieces = []
        for item in group:
            if isinstance(item, Word):
                font = item.number if item.name == "f" else font
                pieces.append(SIGNS.get(item.name, ""))
            elif isinstance(item, Group):
                pieces.append("" if item.is_optional else self.text(item, font))
            else:
                pieces.append(self.decode(item, font))
        return "".join(pieces)


def _table(table: Group) -> dict[int, Font]:
    """Each font ends in a semicolon, with or without braces around it."""
    fonts = {}
    entry = Group()
    for item in (item for each in table for item in (each if isinstance(each, Group) else [each])):
        if isinstance(item, Word) and item.name == "f":
            entry = Group()
        entry.append(item)
        if isinstance(item, bytearray):
            fonts[entry.words().get("f", 0)] = _font(entry)
    return fonts


def _font(entry: Group) -> Font:
    words = entry.words()
    charset = words.get("fcharset", -1)
    name = entry.raw().decode("latin-1").strip("; ")
    return Font(name, _codec(words.get("cpg") or CHARSETS.get(charset, 0)), charset == SYMBOLS)


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup(MAC.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return ""
