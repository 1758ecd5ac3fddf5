"""A chart's title, and the values that were saved with it."""

import datetime
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from extraction.content import Block, Omission
from extraction.readers.common.flow import Flow
from extraction.readers.office.markup import find, number
from extraction.readers.opendocument import tables

EPOCH = datetime.date(1899, 12, 30)
LAST_DAY = (datetime.date.max - EPOCH).days


def chart(root: Element, description: str, flow: Flow) -> Iterator[Block]:
    element = find(root, "body/chart/chart")
    yield Block(flow.omit(Omission.CHART, words(find(element, "title")) or description))
    if axes := [words(title) for title in element.iterfind("plot-area/axis/title")]:
        yield Block(f"Axes: {'; '.join(axes)}")
    categories = {find(row, "table-cell") for row in element.iter("table-row")}
    dates = categories if _has_date_axis(root) else set()
    yield from tables.table(find(element, "table"), partial(_value, dates=dates), flow)


def _has_date_axis(root: Element) -> bool:
    formats = {each.get("name") for each in root.iter("date-style")}
    styles = {each.get("name") for each in root.iter("style") if each.get("data-style-name", "") in formats}
    return any(
        axis.get("dimension") == "x" and axis.get("style-name") in styles for axis in root.iter("axis")
    )


def words(element: Element) -> str:
    return " ".join("".join(line.itertext()) for line in element.iter("p"))


def _value(cell: Element, dates: set[Element]) -> str:
    """A date is stored as a count of days."""
    days = number(cell.get("value"))
    if cell in dates and 0 < days <= LAST_DAY:
        return str(EPOCH + datetime.timedelta(days))
    return "" if cell.get("value") == "NaN" else words(cell)
