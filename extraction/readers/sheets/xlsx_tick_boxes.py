"""The tick boxes that lie over an XLSX sheet. They are in VML, which Excel does not write as sound XML."""

import html
import re
from collections.abc import Iterable

from extraction.readers.office.package import Part
from extraction.readers.sheets.workbook import Sheet

SHAPE_END = re.compile(r"</(?:\w+:)?shape>")
TICK_BOX = re.compile(r"""ObjectType=["'](?:Checkbox|Radio)""")
TICKED = re.compile(r"Checked(?:>\s*1|\s*/>)")
ANCHOR = re.compile(r"Anchor>\s*(\d+),[^,<]*,\s*(\d+),(?:[^,<]*,){3}\s*(\d+)")
LABEL = re.compile(r"textbox[^>]*>(.*)</(?:\w+:)?textbox>", re.DOTALL)


def read(sheet: Sheet, part: Part, controls: Iterable[Part] = ()) -> None:
    drawings = "".join(each.read().decode(errors="replace") for each in part.all_related("vmlDrawing"))
    shapes = [shape for shape in SHAPE_END.split(drawings) if TICK_BOX.search(shape)]
    ticks = [bool(TICKED.search(shape)) for shape in shapes]
    # LibreOffice gives the ticks only in the controls' own parts, in the same order.
    own = [each.root for each in controls if each.root.get("objectType") in ("CheckBox", "Radio")]
    if not any(ticks) and len(own) == len(shapes):
        ticks = [each.get("checked") == "Checked" for each in own]
    for shape, is_ticked in zip(shapes, ticks, strict=True):
        label = LABEL.search(shape)
        words = html.unescape(re.sub("<[^<>]*>", "", label[1])) if label else ""
        sheet.add_tick_box(*_cell(shape), is_ticked, words)


def _cell(shape: str) -> tuple[int, int]:
    anchor = ANCHOR.search(shape)
    left, top, bottom = map(int, anchor.groups()) if anchor else (0, 0, 0)
    return (top + bottom) // 2, left  # a box often reaches a little into the rows around its own
