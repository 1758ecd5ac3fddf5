"""The paragraphs of a shape or a table's cell."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction.readers.common import numerals
from extraction.readers.common.flow import Flow
from extraction.readers.office import drawings
from extraction.readers.office.markup import MISSING, find, number
from extraction.readers.office.package import Part

FIRST_NUMERALS = {
    "alphaLc": "a",
    "alphaUc": "A",
    "romanLc": "i",
    "romanUc": "I",
    "circleNum": "①",
    "ea1": "一",
}
PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "Minus": "{}-"}
BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


def text_in(body: Element, inherited: list[Element], part: Part, flow: Flow) -> str:
    return "\n".join(_lines(body, [find(body, "lstStyle"), *inherited], part, flow))


def _lines(body: Element, list_styles: list[Element], part: Part, flow: Flow) -> Iterator[str]:
    counts: dict[int, tuple[dict[str, str], int]] = {}
    for paragraph in body.findall("p"):
        own = find(paragraph, "pPr")
        depth = min(max(number(own.get("lvl")), 0), numerals.DEEPEST)
        inherited = [find(style, f"lvl{depth + 1}pPr") for style in list_styles]
        looks = [find(each, "defRPr") for each in inherited]
        if text := drawings.paragraph_text(paragraph, looks, part, flow):
            yield numerals.label(_label([own, *inherited], depth, counts), depth) + text


def _label(properties: list[Element], depth: int, counts: dict[int, tuple[dict[str, str], int]]) -> str:
    """A count goes on past deeper paragraphs. Any other kind of paragraph ends it."""
    settings = [each for holder in properties for each in holder]
    bullet = next((each for each in settings if each.tag in BULLETS), MISSING)
    scheme, count = counts.get(depth, ({}, 0))
    for ended in [at for at in counts if at >= depth]:
        del counts[ended]
    if bullet.tag == "buAutoNum":
        own = {"startAt": "1"} | bullet.attrib
        count = count + 1 if own == scheme else number(own["startAt"], 1)
        counts[depth] = (own, count)
        return _numeral(count, bullet.get("type", ""))
    if bullet.tag in ("buChar", "buBlip"):
        font = next((each.get("typeface", "") for each in settings if each.tag == "buFont"), "")
        return numerals.bullet(bullet.get("char", ""), font)
    return ""


def _numeral(count: int, scheme: str) -> str:
    """The scheme's name has both parts, as in alphaLcParenR."""
    first = next((first for name, first in FIRST_NUMERALS.items() if scheme.startswith(name)), "1")
    form = next((form for name, form in PUNCTUATION.items() if scheme.endswith(name)), "{}")
    return form.format(numerals.spelled(count, first))
