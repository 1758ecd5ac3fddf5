"""The formatting that holds at one place in the text. A group's end restores what held before it."""

from typing import NamedTuple

from extraction import limits
from extraction.readers.common.runs import Look
from extraction.readers.rtf.groups import Word

BODY_TEXT = 9  # as an outline level


class Format(NamedTuple):
    font: int | None = None
    height: int = 0  # ±1 from \super and \sub, ±2 from \up and \dn
    is_struck: bool = False
    is_deleted: bool = False  # as a tracked change
    is_hidden: bool = False
    address: str = ""
    # Those of the paragraph
    depth: int = 0  # in tables
    style: int = 0
    outline: int = BODY_TEXT
    list_level: int = 0

    def after(self, word: Word) -> "Format":
        number = word.number or 0
        is_on = word.number != 0
        match word.name:
            case "f":
                return self._replace(font=number)
            case "plain":
                return self._replace(font=None, height=0, is_struck=False, is_deleted=False, is_hidden=False)
            case "pard":
                return self._replace(depth=0, style=0, outline=BODY_TEXT, list_level=0)
            case "ilvl":
                return self._replace(list_level=min(max(number, 0), 8))
            case "s":
                return self._replace(style=number)
            case "outlinelevel":
                return self._replace(outline=number)
            case "intbl":
                return self._replace(depth=max(self.depth, 1))
            case "itap":
                return self._replace(depth=min(max(number, 0), limits.MARKUP_DEPTH))
            case "super" | "sub" | "nosupersub":
                return self._replace(height={"super": 1, "sub": -1}.get(word.name, 0) * is_on)
            case "up" | "dn" if is_on:  # however slight: LibreOffice lowers text by as little as one point
                return self._replace(height=2 if word.name == "up" else -2)
            case "up" | "dn" if abs(self.height) == 2:  # \up0 ends a shift, but not a \super
                return self._replace(height=0)
            case "strike" | "striked":
                return self._replace(is_struck=is_on)
            case "deleted":
                return self._replace(is_deleted=is_on)
            case "v":
                return self._replace(is_hidden=is_on)
        return self

    def look(self) -> Look:
        return Look(self.address, self.is_hidden, self.is_struck, (self.height > 0) - (self.height < 0))
