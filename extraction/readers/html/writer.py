"""Walks through a page, and writes what it shows as blocks.

Text gathers in runs until a block begins or ends. What needs its contents whole, such as a list or a
cell, reads them with a writer of its own.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from turbohtml import Comment, DocumentFragment, Element, Node, Text

from extraction import limits, notation, refusals, symbols
from extraction.content import Block, Origin
from extraction.readers.html import forms, inline, lists, tables
from extraction.readers.html.embedded import KINDS
from extraction.readers.html.equations import equation
from extraction.readers.html.inline import KEPT_SPACE, Look, Run

if TYPE_CHECKING:
    from extraction.readers.html.page import Page

AROUND = {"q": "“”", "rt": "()"}
SPACE = re.compile("[ \t\n\r\f\xa0]+")
INVISIBLE = dict.fromkeys(map(ord, "\xad\u034f\u200b\ufeff"))


class Writer:
    def __init__(self, page: "Page") -> None:
        self.page = page
        self.blocks: list[Block] = []
        self.runs: list[Run] = []
        self.scans: list[Block] = []  # of the paragraph's pictures, which follow it
        # What is left to do, the next last. None ends a paragraph. Unclosed tags nest too deep for recursion.
        self.pending: list[tuple[Node | Run | None, Look]] = []

    def write(self, nodes: Iterable[Node], look: Look) -> list[Block]:
        self._queue([*nodes, None], look)
        while self.pending:
            node, look = self.pending.pop()
            match node:
                case None:
                    self._end_paragraph()
                case Run():
                    self.runs.append(node)
                case Text():
                    self._text(node.data, look)
                case Comment() if self.page.has_comments and node.data.strip("* \n"):
                    self._add(notation.remark("Comment", node.data), look)
                case DocumentFragment():
                    self._queue(list(node.children), look)
                case Element():
                    self._element(node, look)
        return self.blocks

    def _queue(self, steps: list[Node | Run | None], look: Look) -> None:
        self.pending.extend((step, look) for step in reversed(steps))

    def _add(self, text: str, look: Look) -> None:
        self.runs.append(Run(text, look.marks))

    def _end_paragraph(self) -> None:
        if self.runs and (text := inline.paragraph(self.runs)):
            self.blocks.append(Block(text))
        self.blocks += self.scans
        self.runs, self.scans = [], []

    def _text(self, text: str, look: Look) -> None:
        text = text.replace(" ", KEPT_SPACE) if look.keeps_space else SPACE.sub(" ", text)
        if look.font:
            text = symbols.translate(text, look.font)
        if not text.isascii():
            text = self.page.flow.readable(text.translate(INVISIBLE))
        self._add(text, look)

    def _element(self, element: Element, outer: Look) -> None:
        style = self.page.styles.get(element, {})
        look = inline.look_of(element, style, outer)
        if (text := self._replacement(element, look)) is not None:
            self._add(text, look)
        elif (blocks := self._container(element, look)) is not None:
            self._end_paragraph()
            self.blocks += blocks
        else:
            self._queue(_contents(element, style.get("display", "inline"), look), look)

    def _replacement(self, element: Element, look: Look) -> str | None:
        """The text for an element whose children, if it has any, are not read in the usual way."""
        if element.tag in forms.CONTROLS:
            return f" {forms.control(element)} "
        if element.tag in KINDS:
            if scan := self.page.embedded.scan(element):
                self.scans.append(scan)
            return self.page.embedded.mention(element)
        match element.tag:
            case "br":
                return "\n"
            case "math" | "m:math" | "mml:math":
                return equation(element)
            case "template" if "shadowrootmode" not in element.attrs:
                return ""
            case "comment":  # LibreOffice's, for a note on a cell
                text, scans = _split(self._inner(element, Look(depth=look.depth)))
                self.scans += scans
                return f" {notation.remark('Comment', text)}" if text else ""
        return None

    def _container(self, element: Element, look: Look) -> list[Block] | None:
        match element.tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                text, scans = _split(self._inner(element, look))
                level = int(element.tag[1])
                return [Block(notation.heading(text, level), level=level), *scans] if text else scans
            case "ol" | "ul" | "menu":
                self.page.markers.update(lists.markers(element, self.page.styles))
                text, scans = _split(self._inner(element, look))
            case "li":
                text, scans = _split(self._inner(element, look))
                marker = self.page.markers.get(element, "-")
                text = text and f"{marker} {text}".replace("\n", "\n" + " " * (len(marker) + 1))
            case "blockquote":
                return [_quoted(block) for block in self._inner(element, look)]
            case "pre":
                element.strip_tags("code")
                text, scans = _split(self._inner(element, look))
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
                text = text and f"{fence}\n{text}\n{fence}"
            case "table":
                return self._table(element, look)
            case _:
                return None
        return [Block(text), *scans] if text else scans

    def _inner(self, element: Element, look: Look) -> list[Block]:
        if look.depth >= limits.MARKUP_DEPTH:
            raise refusals.too_large(f"its lists or tables are more than {limits.MARKUP_DEPTH} levels deep")
        return Writer(self.page).write(element.children, look._replace(depth=look.depth + 1))

    def _table(self, table: Element, look: Look) -> list[Block]:
        captions = Writer(self.page).write(_children(table, "caption"), look)
        rows = []
        for group in (*_children(table, "thead"), *_children(table, "tbody"), *_children(table, "tfoot")):
            group_look = self._look(group, look)
            group_rows = _children(group, "tr")
            for number, row in enumerate(group_rows):
                row_look = self._look(row, group_look)
                cells = _children(row, "td", "th")
                rows.append([self._cell(cell, row_look, len(group_rows) - number) for cell in cells])
        return captions + tables.table(rows, self.page.flow)

    def _cell(self, cell: Element, look: Look, rows_left: int) -> tables.Cell:
        blocks = self._inner(cell, self._look(cell, look))
        is_merged = "span" not in self.page.styles.get(cell, {}).get("mso-ignore", "")
        rows = min(lists.integer(cell, "rowspan", 1) or rows_left, rows_left)
        return tables.Cell(blocks, lists.integer(cell, "colspan", 1), rows, is_merged)

    def _look(self, element: Element, outer: Look) -> Look:
        return inline.look_of(element, self.page.styles.get(element, {}), outer)


def _contents(element: Element, display: str, look: Look) -> list[Node | Run | None]:
    """Its children, with what keeps them apart from their neighbours."""
    steps: list[Node | Run | None] = list(element.children)
    if "flex" in display or "grid" in display:
        steps = [step for child in steps for step in (child, Run(" ", look.marks))]
    if element.tag in AROUND:
        steps = [Run(AROUND[element.tag][0], look.marks), *steps, Run(AROUND[element.tag][1], look.marks)]
    if display in ("inline", "contents") or (display == "none" and element.tag not in ("div", "p")):
        return steps
    edge = Run(" ", look.marks) if display.startswith("inline") or display == "table-cell" else None
    return [edge, *steps, edge]


def _children(element: Element, *tags: str) -> list[Element]:
    return [child for child in element.children if isinstance(child, Element) and child.tag in tags]


def _split(blocks: list[Block]) -> tuple[str, list[Block]]:
    """Their text as one, and their scans, which must stay blocks of their own."""
    text = "\n".join(block.markdown for block in blocks if block.origin != Origin.SCAN)
    return text, [block for block in blocks if block.origin == Origin.SCAN]


def _quoted(block: Block) -> Block:
    if block.origin == Origin.SCAN:
        return block
    return replace(block, markdown="> " + block.markdown.replace("\n", "\n> "), level=0)
