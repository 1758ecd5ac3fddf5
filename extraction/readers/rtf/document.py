"""Follows the control words of a document, and writes what they show as HTML."""

import re
from html import escape

from extraction.readers.rtf import fields
from extraction.readers.rtf.equations import equation
from extraction.readers.rtf.fonts import Fonts
from extraction.readers.rtf.formats import BODY_TEXT, Format
from extraction.readers.rtf.groups import Group, Word
from extraction.readers.rtf.story import RowShape, Story

SIGNS = {
    "line": "\n", "tab": "\t", "~": " ", "_": "-", "emdash": "—", "endash": "\u2013", "bullet": "•",
    "lquote": "\u2018", "rquote": "\u2019", "ldblquote": "“", "rdblquote": "”",
    "zwj": "\u200d", "zwnj": "\u200c",
    **dict.fromkeys(["emspace", "enspace", "qmspace"], " "),
}  # fmt: skip
# Settings, and second forms of something for readers that do not know the first.
UNSHOWN = {
    *("fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "revtbl", "xe", "tc"),
    *("nonshppict", "nonesttables", "shprslt", "mmathPict", "pn"),
}
WRAPPERS = {"shppict", "fldrslt"}
MARGINS = {f"{kind}{side}": kind.capitalize() for kind in ("header", "footer") for side in ("", *"lrf")}
BULLET = re.compile(r"[^\w☐☑☒✓✔]|o")


class Document:
    def __init__(self, root: Group, fonts: Fonts) -> None:
        self.root = root
        self.fonts = fonts
        self.headings = _heading_styles(root.find("stylesheet"))
        self.pictures: dict[str, bytes] = {}
        self.margins: set[str] = set()
        self.author = ""  # of the next comment
        self.story = Story()

    def html(self) -> str:
        html = f'<body style="white-space: pre-wrap">{self._story(self.root)}'
        # A character beyond U+FFFF is written as its two halves.
        return html.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _story(self, group: Group) -> str:
        outer, self.story = self.story, Story()
        self._read(group, Format())
        inner, self.story = self.story, outer
        return inner.html()

    def _read(self, group: Group, format: Format) -> None:
        for item in group:
            if isinstance(item, Word):
                self._word(item, format)
                format = format.after(item)
            elif isinstance(item, Group):
                self._group(item, format)
            else:
                self._add(escape(self.fonts.decode(item, format.font)), format)

    def _add(self, html: str, format: Format) -> None:
        self.story.spans.append(format.around(html))

    def _text(self, group: Group, font: int | None = None) -> str:
        """Without any marks."""
        pieces = []
        for item in group:
            if isinstance(item, Word):
                font = item.number if item.name == "f" else font
                pieces.append(SIGNS.get(item.name, ""))
            elif isinstance(item, Group):
                pieces.append("" if item.is_optional else self._text(item, font))
            else:
                pieces.append(self.fonts.decode(item, font))
        return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _word(self, word: Word, format: Format) -> None:
        match word.name:
            case "par" | "sect" | "page" | "column" | "\n" | "\r":
                self._end_paragraph(format)
            case "cell" | "nestcell":
                self.story.end_cell(1 if word.name == "cell" else max(format.depth, 2))
            case "row" | "nestrow":
                self.story.end_row(1 if word.name == "row" else max(format.depth, 2))
            case "trowd" | "trleft" | "cellx" | "clmrg" | "clvmrg":
                self.story.define(word)
            case name if name in SIGNS:
                self._add(SIGNS[name], format)

    def _end_paragraph(self, format: Format) -> None:
        level = format.outline + 1 if 0 <= format.outline < BODY_TEXT else self.headings.get(format.style)
        if format.list_level:
            self.story.spans.insert(0, "   " * format.list_level)
        self.story.end_paragraph(format.depth, f"h{min(level, 6)}" if level else "div")

    def _group(self, group: Group, format: Format) -> None:
        name = group.name
        if (html := self._insertion(group)) is not None:
            self._add(html, format._replace(height=0))
        elif name in MARGINS:
            self._margin(_remark(MARGINS[name], self._story(group)))
        elif name == "field":
            self._field(group, format)
        elif name in ("listtext", "pntext"):
            self._list_marker(self._text(group, format.font).strip())
        elif name == "atnauthor":
            self.author = self._text(group).strip()
        elif name == "upr":  # the text in a code page, and then in Unicode
            self._read(group.find("ud"), format)
        elif name == "nesttableprops":
            outer, self.story.shape = self.story.shape, RowShape()
            self._read(group, format)
            self.story.shape = outer
        elif name in WRAPPERS or not (name in UNSHOWN or group.is_optional):
            self._read(group, format)

    def _insertion(self, group: Group) -> str | None:
        """The HTML for a group that is no part of the running text."""
        match group.name:
            case "footnote":
                return _remark("Endnote" if "ftnalt" in group.words() else "Footnote", self._story(group))
            case "annotation":
                return _remark("Comment", self._story(group), self.author)
            case "pict":
                return self._picture(group)
            case "shp" | "shpgrp" | "do":
                return self._shape(group)
            case "object":
                return f"<embed>{self._story(group.find('result'))}"
            case "NeXTGraphic":  # TextEdit keeps the picture in a file beside this one
                return "<img>"
            case "mmath":
                return escape(" ".join(equation(each, self._text) for each in group.find_all("moMath")))
        return None

    def _margin(self, html: str) -> None:
        """Each section repeats its header and footer."""
        if html not in self.margins:
            self.margins.add(html)
            self.story.add_paragraph(html)

    def _list_marker(self, marker: str) -> None:
        self.story.spans.append(f"{'-' if BULLET.fullmatch(marker) else escape(marker)} ")

    def _field(self, field: Group, format: Format) -> None:
        instruction = self._text(field.find("fldinst"))
        choices = [self._text(choice) for choice in field.find("fldinst").find_all("ffl")]
        if (text := fields.shown(instruction, field, choices)) is not None:
            self._add(escape(text), format)
        else:
            self._read(field, format._replace(address=fields.address(instruction) or format.address))

    def _picture(self, picture: Group, description: str = "") -> str:
        name = str(len(self.pictures))
        digits = re.sub(rb"[^0-9a-fA-F]", b"", picture.raw())
        self.pictures[name] = bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
        return f'<img src={name} alt="{escape(description or self._property(picture, "wzDescription"))}">'

    def _shape(self, shape: Group) -> str:
        parts = Group(group for group in shape.groups() if group.name != "shprslt")
        description = self._property(parts, "wzDescription") or self._property(parts, "gtextUNICODE")
        boxes = [*parts.find_all("shptxt"), *parts.find_all("dptxbxtext")]
        html = "".join(f"<div>{self._story(box)}</div>" for box in boxes)
        pictures = [picture for value in parts.find_all("sv") for picture in value.find_all("pict")]
        html += "".join(self._picture(picture, description) for picture in pictures)
        return html or f'<canvas title="{escape(description)}"></canvas>'

    def _property(self, shape: Group, name: str) -> str:
        found = (each for each in shape.find_all("sp") if each.find("sn").raw().strip() == name.encode())
        return self._text(next(found, Group()).find("sv")).strip()


def _remark(kind: str, html: str, author: str = "") -> str:
    return f'<comment data-kind={kind} data-author="{escape(author)}">{html}</comment>'


def _heading_styles(sheet: Group) -> dict[int, int]:
    names = {style.words().get("s", -1): style.raw().strip().lower() for style in sheet.groups()}
    matches = {number: re.fullmatch(rb"heading ([1-9]);", name) for number, name in names.items()}
    return {number: int(found[1]) for number, found in matches.items() if found}
