from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Block
from extraction.readers.common.flow import Flow
from extraction.readers.office.markup import number, outermost


def table(element: Element, text_of: Callable[[Element], str], flow: Flow) -> Iterator[Block]:
    rows = []
    for row in outermost(element, {"table-row"}):
        cells = _cells(row, text_of, flow)
        repeats = max(number(row.get("number-rows-repeated")), 1)
        flow.expect((repeats - 1) * (len(cells) + sum(map(len, cells)) + 1))
        rows += [cells] * repeats
    return flow.table(rows)


def _cells(row: Element, text_of: Callable[[Element], str], flow: Flow) -> list[str]:
    cells: list[str] = []
    spanned_to = 0
    for cell in row:
        repeats = max(number(cell.get("number-columns-repeated")), 1)
        if cell.tag == "table-cell":
            text = text_of(cell)
            flow.expect((repeats - 1) * (len(text) + 1))
            spanned_to = len(cells) + number(cell.get("number-columns-spanned"))
            cells += [text] * repeats
        elif cell.tag == "covered-table-cell":
            flow.expect(repeats)
            columns = range(len(cells), len(cells) + repeats)
            cells += [notation.MERGED_LEFT if at < spanned_to else notation.MERGED_UP for at in columns]
    return cells
