"""A chart in a Word or PowerPoint file: its title, and the values that were saved with it."""

import datetime
import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from extraction.content import Block, Omission
from extraction.readers.common.flow import Flow
from extraction.readers.office.markup import MISSING, find, is_on, number, setting

Points = dict[int, str]


def chart(root: Element, description: str, flow: Flow) -> Iterator[Block]:
    yield Block(flow.omit(Omission.CHART, words(find(root, "chart/title")) or description))
    if axes := [name for title in root.iterfind("chart/plotArea/*/title") if (name := words(title))]:
        yield Block(f"Axes: {'; '.join(axes)}")
    uses_1904 = is_on(setting(root, "date1904"))
    epoch = datetime.date(1904, 1, 1) if uses_1904 else datetime.date(1899, 12, 30)
    for categories, alike in groupby(root.iter("ser"), lambda series: _points(series, "cat", "xVal", epoch)):
        columns = [(words(find(series, "tx")), _points(series, "val", "yVal", epoch)) for series in alike]
        indexes = sorted(set(categories).union(*(values for _, values in columns)))
        flow.expect(len(indexes) * len(columns))
        rows = [[categories.get(at, ""), *(values.get(at, "") for _, values in columns)] for at in indexes]
        yield from flow.table([["", *(name for name, _ in columns)], *rows])


def words(element: Element) -> str:
    lines = [*element.iter("p"), *element.iter("v")]
    return " ".join(
        "".join(each.text or "" for each in line.iter() if each.tag in ("t", "v")) for line in lines
    )


def _points(series: Element, tag: str, scatter_tag: str, epoch: datetime.date) -> Points:
    source = next((child for child in series if child.tag in (tag, scatter_tag)), MISSING)
    shown_as = source.findtext(".//formatCode", "")
    parts: dict[int, list[str]] = {}
    for point in source.iter("pt"):  # categories can have several levels, the innermost first
        value = _value(point.findtext("v", ""), point.get("formatCode", shown_as), epoch)
        parts.setdefault(number(point.get("idx")), []).append(value)
    return {at: " ".join(reversed(values)) for at, values in parts.items()}


def _value(text: str, shown_as: str, epoch: datetime.date) -> str:
    """A date is stored as a count of days, and 25% as 0.25."""
    code = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", shown_as[:255].lower())
    try:
        if "d" in code or "y" in code:
            return str(epoch + datetime.timedelta(float(text)))
        if "%" in code:
            return f"{float(text) * 100:.13g}%"
        return f"{float(text):.15g}" if code else text
    except (ValueError, OverflowError):
        return text
