"""Makes text safe to print: nothing in it can move the cursor, set a title or write to the clipboard."""

import re

_CSI = r"(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}"
_STRING = r"(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x00-\x1f\x7f-\x9f]{0,2000}"
_ESCAPE = r"\x1b[ -/]{0,8}"
# Whole sequences first, so that they leave no litter. The last branch is what makes the text safe.
CONTROL = re.compile(
    rf"{_CSI}[@-~]|{_STRING}(?:\x07|\x1b\\|\x9c)|{_ESCAPE}[0-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]"
)
UNFINISHED = re.compile(rf"(?:{_CSI}|{_STRING}\x1b?|{_ESCAPE})\Z")


def plain(text: str) -> str:
    return CONTROL.sub("", text)


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def spelled_out(text: str) -> str:
    """Drops nothing, for what a person approves: an invisible character is shown by its number."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


class PlainPieces:
    """For text that comes in pieces, which may split a sequence."""

    def __init__(self) -> None:
        self._held = ""

    def add(self, piece: str) -> str:
        text = self._held + piece
        cut = unfinished.start() if (unfinished := UNFINISHED.search(text)) else len(text)
        self._held = text[cut:]
        return plain(text[:cut])

    def rest(self) -> str:
        held, self._held = self._held, ""
        return plain(held)
