"""The text that a style sheet puts before or after an element, such as a currency or a minus."""

import re
import sys

from turbohtml import Document, Element, Text

from extraction.readers.html.counters import Counters
from extraction.readers.html.styles import Style, pseudo_styles

STRING = r""""(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'"""
VALUE = re.compile(
    rf"""(?P<string>{STRING})|(?P<function>[\w-]+)\((?P<arguments>(?:{STRING}|[^()"'])*)\)|/""", re.DOTALL
)
ARGUMENT = re.compile(rf"{STRING}|[^,\s]+")
ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,6})\s?|(.))", re.DOTALL)
LONGEST = 1000  # since one rule can put its text into every element


def insert(document: Document, sheets: list[str], styles: dict[Element, Style]) -> None:
    """Makes an element of each such text, and adds its style."""
    owners = {}
    for side in ("before", "marker", "after"):
        for element, style in pseudo_styles(document, sheets, side).items():
            if _is_generated(element, side, style):
                span = Element("span")
                element.insert(len(element.children) if side == "after" else 0, span)
                owners[span], styles[span] = element, style
                if side == "marker":
                    styles.setdefault(element, {})["list-style-type"] = "none"
    if not owners:
        return
    counters = Counters(styles)
    texts = {
        span: _text(styles[span]["content"], owners[span], counters)
        for span in counters.walk(document)
        if span in owners
    }
    for span, element in owners.items():
        text = texts[span] if span in texts else _text(styles[span]["content"], element, None)
        if text.strip() and styles[span].get("visibility") != "hidden":
            span.insert(0, Text(text))
        else:
            del styles[span]  # an empty block would end the paragraph


def _is_generated(element: Element, side: str, style: Style) -> bool:
    has_content = style.get("content", "none") not in ("none", "normal")
    return has_content and style.get("display") != "none" and (side != "marker" or element.tag == "li")


def _text(content: str, element: Element, counters: Counters | None) -> str:
    """A hidden element is not counted, so it has no number."""
    text = ""
    for value in VALUE.finditer(content[:LONGEST]):
        if value[0] == "/":  # the rest is for screen readers
            break
        if value["string"]:
            text += _string(value["string"])
        elif value["function"] == "attr":
            text += element.attr(value["arguments"].strip()) or ""
        elif value["function"] in ("counter", "counters"):
            if not counters:
                return ""
            text += _counter(value["arguments"], counters)[:LONGEST]
    return text


def _counter(arguments: str, counters: Counters) -> str:
    """Its name, then perhaps a string to put between the levels, and perhaps the kind of numeral."""
    name, *rest = ARGUMENT.findall(arguments) or [""]
    between = _string(rest.pop(0)) if rest and rest[0][0] in "\"'" else None
    return counters.shown(name.lower(), "".join(rest).lower(), between)


def _string(quoted: str) -> str:
    return ESCAPE.sub(_unescaped, quoted[1:-1])


def _unescaped(escape: re.Match[str]) -> str:
    if not escape[1]:
        return escape[2]
    code = int(escape[1], 16)
    return chr(code) if 0 < code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else "\ufffd"
