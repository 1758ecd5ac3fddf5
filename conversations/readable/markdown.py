"""A model's Markdown as HTML. Its own HTML stays text, and an image becomes a link that loads nothing."""

import re
from collections.abc import Sequence
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

LONGEST_CHARACTERS = 200_000
DEEPEST = 40  # the parser drops whatever is nested deeper
HEADINGS_ABOVE = 2  # the page's own
WEB_ADDRESS = re.compile(r"(https?://|mailto:)", re.IGNORECASE)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(WEB_ADDRESS.match(url))


def _fit_into_page(state: StateCore) -> None:
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + HEADINGS_ABOVE, 6)}"
        if style := token.attrs.pop("style", None):  # a column's alignment; the admin allows no inline style
            token.attrs["class"] = str(style).removeprefix("text-align:")
        if token.type == "table_open":
            token.attrs["tabindex"] = "0"  # it scrolls
        for child in token.children or ():
            if child.type == "link_open":
                child.attrs["rel"] = "noreferrer"


def _image(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    return link(str(tokens[index].attrs["src"]), tokens[index].content)


_parser = _Parser("js-default", {"html": False, "breaks": True, "maxNesting": DEEPEST})
_parser.core.ruler.push("fit_into_page", _fit_into_page)
_parser.add_render_rule("image", _image)


def render_markdown(text: str) -> SafeString:
    if len(text) > LONGEST_CHARACTERS:
        return render_plain(text)
    tokens = _parser.parse(text)
    if any(token.level >= DEEPEST - 1 for token in tokens):
        return render_plain(text)
    return SafeString(_parser.renderer.render(tokens, _parser.options, {}))


def without_marks(text: str) -> str:
    """Only the words, for an excerpt."""
    pieces = (piece for token in _parser.parse(text) for piece in token.children or [token])
    return "".join(piece.content or " " * (piece.block or piece.tag == "br") for piece in pieces)


def render_plain(text: str) -> SafeString:
    return format_html('<p class="plain" dir="auto">{}</p>', text)


def link(address: str, label: str) -> SafeString:
    """Only text, unless the address is on the web."""
    if not WEB_ADDRESS.match(address):
        return escape(label or address)
    return format_html('<a href="{}" rel="noreferrer">{}</a>', address, label or address)
