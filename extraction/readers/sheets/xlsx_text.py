"""The styles and strings of an XLSX file."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from extraction.readers.common.runs import Look, Run
from extraction.readers.office.markup import is_on, number
from extraction.readers.sheets import fonts, formats

ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

Runs = list[tuple[str, Look | None]]  # a run without a font has its cell's


class Style(NamedTuple):
    code: str = formats.GENERAL
    look: Look = Look()
    is_tick_box: bool = False


def styles(root: Element) -> dict[str, Style]:
    codes = dict(formats.BUILT_IN)
    for each in root.iterfind("numFmts//numFmt"):
        codes[number(each.get("numFmtId"))] = unescape(each.get("formatCode", ""))
    looks = dict(enumerate(map(_look, root.iterfind("fonts//font"))))
    return {
        str(index): Style(
            codes.get(number(style.get("numFmtId"))) or formats.GENERAL,
            looks.get(number(style.get("fontId")), Look()),
            style.find(".//xfComplement") is not None,
        )
        for index, style in enumerate(root.iterfind("cellXfs//xf"))
    }


def _look(font: Element) -> Look:
    values = {each.tag: each.get("val", "true") for each in font}
    return Look(
        struck=is_on(values.get("strike")),
        height=fonts.HEIGHTS.get(values.get("vertAlign", ""), 0),
        font=values.get("name") or values.get("rFont", ""),
    )


def runs(string: Element) -> Runs:
    """Without the pronunciation that Japanese Excel keeps beside the text."""
    found: Runs = []
    for child in string:
        if child.tag == "t":
            found.append((unescape(child.text or ""), None))
        elif child.tag == "r":
            font = child.find("rPr")
            found.append((unescape(child.findtext("t", "")), None if font is None else _look(font)))
    return found


def written(string: Runs, look: Look) -> str:
    if len(string) == 1:  # the usual case, and much quicker
        return fonts.apply(string[0][0], string[0][1] or look)
    return fonts.join(Run(text, own or look) for text, own in string)


def unescape(text: str) -> str:
    if "_x" not in text:
        return text
    halves = ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)  # an emoji is escaped as two
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
