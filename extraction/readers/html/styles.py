"""The few CSS properties that change what a text means, from a page's style sheets and attributes."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from turbohtml import Document, Element
from turbohtml.convert import css_specificity
from turbohtml.cssom import StyleDeclaration, StyleSheet

Style = dict[str, str]
Match = tuple[list[Element], StyleDeclaration]

PROPERTIES = {
    *("display", "visibility", "white-space", "list-style", "list-style-type", "text-decoration"),
    *("text-decoration-line", "font", "font-family", "font-size", "font-variant-position"),
    *("vertical-align", "position", "top", "bottom", "mso-text-raise", "mso-ignore", "content"),
    *("counter-reset", "counter-increment", "counter-set"),
}
SAME_AS = {"font": "font-family", "list-style": "list-style-type", "text-decoration-line": "text-decoration"}
BROWSER = """
address, article, aside, blockquote, caption, center, dd, details, dialog, div, dl, dt, fieldset, figcaption,
figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, li, main, menu, nav, ol, option, p,
pre, section, summary, table, td, th, tr, ul, xmp { display: block }
button, text { display: inline-block }
[hidden], dialog:not([open]) { display: none }
pre, textarea, xmp { white-space: pre }
del, s, strike { text-decoration: line-through }
"""
SELECTOR = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,])+")  # one of a list
PSEUDO_ELEMENT = re.compile(r"::?(before|after|marker)\s*$", re.IGNORECASE)
LENGTH = re.compile(r"(-?\d*\.?\d+)(r?em|ex|pt|px|%)")
EMS = {"em": 1, "rem": 1, "ex": 0.5, "pt": 1 / 12, "px": 1 / 16, "%": 0.01}
NUDGE = 0.2  # in ems. A smaller shift only lines things up.
SMALLER = re.compile(r"smaller|(x+-)?small|\d\d(\.\d+)?%|0?\.\d+r?em")


class Rule(NamedTuple):
    selector: str
    specificity: tuple[int, int, int]
    declared: StyleDeclaration


def cascade(document: Document, sheets: Iterable[str]) -> dict[Element, Style]:
    """Each element's own properties, without those that it inherits."""
    applied = _matched(document, [BROWSER]) + _matched(document, sheets)
    for element in document.select("[style]"):
        applied.append(([element], StyleDeclaration.parse(element.attr("style") or "")))
    return _merged(applied)


def pseudo_styles(document: Document, sheets: Iterable[str], side: str) -> dict[Element, Style]:
    """The properties of what stands "before" or "after" each element, or of its "marker"."""
    return _merged(_matched(document, sheets, side))


def _matched(document: Document, sheets: Iterable[str], side: str = "") -> list[Match]:
    rules = sorted(_rules(sheets, side), key=lambda rule: rule.specificity)
    return [(_select(document, rule.selector), rule.declared) for rule in rules]


def _merged(applied: list[Match]) -> dict[Element, Style]:
    styles: dict[Element, Style] = defaultdict(dict)
    for important in (False, True):
        for elements, declared in applied:
            if style := _relevant(declared, important):
                for element in elements:
                    styles[element].update(style)
    return styles


def _rules(sheets: Iterable[str], side: str) -> Iterator[Rule]:
    for sheet in sheets:
        for rule in StyleSheet(sheet.replace("<!--", "")).rules:
            is_relevant = PROPERTIES.intersection(rule.style.properties())
            if is_relevant and (selector := _selector(rule.selector_text, side)):
                with contextlib.suppress(ValueError):  # a browser too passes over a selector it does not know
                    yield Rule(selector, max(css_specificity(selector)), rule.style)


def _selector(listed: str, side: str) -> str:
    """Those of a list that are for this side, without their pseudo-elements, which the library refuses."""
    kept = []
    for selector in SELECTOR.findall(listed):
        pseudo = PSEUDO_ELEMENT.search(selector)
        if (pseudo[1].lower() if pseudo else "") == side:
            subject = PSEUDO_ELEMENT.sub("", selector)
            kept.append(f"{subject}*" if pseudo and subject[-1:] in ("", " ", ">") else subject)
    return ",".join(kept)


def _select(document: Document, selector: str) -> list[Element]:
    try:
        return document.select(selector)
    except ValueError:
        return []


def _relevant(declared: StyleDeclaration, important: bool) -> Style:
    names = [name for name in declared.properties() if name in PROPERTIES]
    values = {name: declared.get(name) or "" for name in names if declared.important(name) == important}
    return {
        SAME_AS.get(name, name): text if name == "content" else text.lower() for name, text in values.items()
    }


def shift(style: Style) -> int:
    """1 for raised text, -1 for lowered text, and else 0."""
    align = style.get("vertical-align", "")
    is_small = bool(SMALLER.fullmatch(style.get("font-size", "")))
    if "super" in (align, style.get("font-variant-position")) or (is_small and align.endswith("top")):
        return 1
    if "sub" in (align, style.get("font-variant-position")):
        return -1
    height = _ems(align) or _ems(style.get("mso-text-raise", ""))
    if style.get("position") == "relative" and "font-size" in style:
        height += _ems(style.get("bottom", "")) - _ems(style.get("top", ""))
    return (height >= NUDGE) - (height <= -NUDGE)


def _ems(length: str) -> float:
    return float(found[1]) * EMS[found[2]] if (found := LENGTH.fullmatch(length)) else 0


def first_font(families: str) -> str:
    """The `font` property has a size before them."""
    return re.sub(r".*\d(?:pt|px|r?em|%)\S*\s", "", families.partition(",")[0])
