"""The text that a style sheet puts before or after an element, such as a currency or a minus."""

import re
import sys

from turbohtml import Document, Element, Text

from extraction.readers.html.styles import Style, pseudo_styles

VALUE = re.compile(
    r"""(?P<quote>["'])(?P<string>(?:\\.|[^\\])*?)(?P=quote)|(?P<function>[\w-]+)\((?P<argument>[^()]*)\)|/""",
    re.DOTALL,
)
ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", re.DOTALL)
COUNTER = "[automatic number]"
LONGEST = 1000  # since one rule can put its text into every element


def insert(document: Document, sheets: list[str]) -> dict[Element, Style]:
    """Makes an element of each such text, and gives their styles."""
    sides = {side: pseudo_styles(document, sheets, side) for side in ("before", "after")}
    inserted = {}
    for side, styles in sides.items():
        for element, style in styles.items():
            is_shown = style.get("display") != "none" and style.get("visibility") != "hidden"
            if is_shown and (text := _text(style.get("content", "")[:LONGEST], element)).strip():
                span = Element("span", children=[Text(text)])
                element.insert(0 if side == "before" else len(element.children), span)
                inserted[span] = style
    return inserted


def _text(content: str, element: Element) -> str:
    text = ""
    for value in VALUE.finditer(content):
        if value[0] == "/":  # the rest is for screen readers
            break
        if value["quote"]:
            text += ESCAPE.sub(_unescaped, value["string"])
        elif value["function"] == "attr":
            text += element.attr(value["argument"].strip()) or ""
        elif value["function"] in ("counter", "counters"):
            if element.tag == "li":  # which is given its number anyway
                return ""
            text += COUNTER
    return text


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[2]
    code = int(escape[1], 16)
    return chr(code) if 0 < code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else "\ufffd"
