"""RTF's syntax: groups in braces, which hold control words and text."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction import limits, refusals

TOKEN = re.compile(
    rb"(?P<word>\\[a-zA-Z]{1,32}(?:-?\d{1,10})?) ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)|(?P<brace>[{}])"
    rb"|\\(?P<escaped>[\\{}])|(?P<sign>\\.)|(?P<text>[^\\{}]+)|\\",
    re.DOTALL,
)


class Word(NamedTuple):
    name: str
    number: int | None = None


class Group(list["Group | Word | bytearray | str"]):
    """Text is bytes in the font's code page, or a string where it was written as Unicode."""

    @property
    def is_optional(self) -> bool:
        """A reader that does not know its name has to skip it."""
        return bool(self) and self[0] == Word("*")

    @property
    def name(self) -> str:
        first = self[self.is_optional] if len(self) > self.is_optional else None
        return first.name if isinstance(first, Word) else ""

    def groups(self) -> list["Group"]:
        return [item for item in self if isinstance(item, Group)]

    def find_all(self, name: str) -> Iterator["Group"]:
        for group in self.groups():
            yield from [group] if group.name == name else group.find_all(name)

    def find(self, name: str) -> "Group":
        return next(self.find_all(name), Group())

    def words(self) -> dict[str, int]:
        return {item.name: item.number or 0 for item in self if isinstance(item, Word)}

    def raw(self) -> bytes:
        return b"".join(item for item in self if isinstance(item, bytearray))


def parse(data: bytes) -> Group:
    parser = _Parser(data)
    while token := TOKEN.match(data, parser.position):
        parser.position = token.end()
        parser.take(token.lastgroup or "", token[token.lastgroup or 0])
    if not parser.is_complete:
        raise refusals.damaged()
    return parser.open[0]


class _Parser:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = data.index(b"{") + 1
        self.open = [Group()]
        self.stand_ins = [1]  # for each open group, how many characters follow each \u for old readers
        self.to_skip = 0
        self.half = ""
        self.is_complete = False

    def take(self, kind: str, token: bytes) -> None:
        match kind:
            case "word" | "sign":
                self._word(_word(token))
            case "hex":
                self._text(bytes.fromhex(token.replace(b"\\'", b"").decode()))
            case "text" | "escaped":
                self._text(token.translate(None, b"\r\n\0"))
            case "brace":
                self._brace(token)

    def _brace(self, brace: bytes) -> None:
        self.to_skip = 0
        if brace == b"{":
            if len(self.open) >= limits.MARKUP_DEPTH:
                raise refusals.too_large(f"its groups are more than {limits.MARKUP_DEPTH} levels deep")
            self.open[-1].append(group := Group())
            self.open.append(group)
            self.stand_ins.append(self.stand_ins[-1])
        elif len(self.open) > 1:
            self.open.pop()
            self.stand_ins.pop()
        else:  # reading goes on, since a brace too many must not lose the rest
            self.is_complete = True

    def _word(self, word: Word) -> None:
        self.to_skip = 0
        number = word.number or 0
        if word.name == "u":
            self._character(number % 0x10000 if number < 0 else min(number, 0x10FFFF))
            self.to_skip = self.stand_ins[-1]
        elif word.name == "uc":
            self.stand_ins[-1] = max(number, 0)
        elif word.name == "bin":  # kept as the hexadecimal digits that other pictures have
            start, self.position = self.position, self.position + max(number, 0)
            self._text(self.data[start : self.position].hex().encode())
        else:
            self.open[-1].append(word)

    def _character(self, code: int) -> None:
        """One beyond U+FFFF is written as its two halves."""
        text = chr(code)
        if 0xD800 <= code < 0xDC00:
            self.half = text
            return
        if 0xDC00 <= code < 0xE000:
            text = (self.half + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.open[-1].append(text)
        self.half = ""

    def _text(self, text: bytes) -> None:
        text, self.to_skip = text[self.to_skip :], max(self.to_skip - len(text), 0)
        group = self.open[-1]
        if group and isinstance(group[-1], bytearray):  # a character of two bytes may span two tokens
            group[-1].extend(text)
        elif text:
            group.append(bytearray(text))


@functools.lru_cache(maxsize=4096)
def _word(token: bytes) -> Word:
    text = token[1:].decode("latin-1")
    name = text.rstrip("-0123456789") or text
    return Word(name, int(text[len(name) :]) if name != text else None)
