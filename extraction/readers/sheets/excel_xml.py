"""The "XML Spreadsheet 2003" that many programs export, often under the name of an XLS file."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Content, File
from extraction.readers.common.runs import Look, Run
from extraction.readers.office.markup import is_on, number
from extraction.readers.sheets import fonts, formats, formulas, grid, markup
from extraction.readers.sheets.markup import attributes
from extraction.readers.sheets.references import COLUMNS, Area
from extraction.readers.sheets.workbook import Sheet, Workbook

MEDIA_TYPE = "application/vnd.ms-excel"
NAMED_FORMATS = {
    **dict.fromkeys(["General Date", "Long Date", "Medium Date", "Short Date"], "yyyy-mm-dd"),
    **dict.fromkeys(["Currency", "Standard"], "#,##0.00"),  # the currency is that of whoever opens the file
    "General Number": formats.GENERAL,
    "Long Time": "h:mm:ss",
    "Medium Time": "h:mm AM/PM",
    "Short Time": "h:mm",
    "Euro Currency": '"€"#,##0.00',
    "Fixed": "0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "Yes/No": '"Yes";"Yes";"No"',
    "True/False": '"True";"True";"False"',
    "On/Off": '"On";"On";"Off"',
}

Styles = dict[str | None, dict[str, str]]


def read(file: File) -> Content:
    book = Workbook()
    styles: Styles = {}
    for element in markup.elements(file.data):
        if element.tag == "Style":
            stated = attributes(element)
            own = attributes(element.find("Font")) | attributes(element.find("NumberFormat"))
            styles[stated.get("ID")] = styles.get(stated.get("Parent"), {}) | own
        elif element.tag == "Worksheet":
            is_hidden = "Hidden" in element.findtext("WorksheetOptions/Visible", "")
            _read_sheet(book.add_sheet(attributes(element).get("Name", ""), is_hidden), element, styles)
            element.clear()
    return grid.content(book, MEDIA_TYPE)


def _placed(elements: list[Element], span: str) -> Iterator[tuple[int, int, Element, dict[str, str]]]:
    """Each with its first and last position. One without an index follows the one before it."""
    last = -1
    for element in elements:
        stated = attributes(element)
        first = number(stated.get("Index"), last + 2) - 1
        last = first + number(stated.get(span))
        yield first, last, element, stated


def _read_sheet(sheet: Sheet, element: Element, styles: Styles) -> None:
    column_styles: dict[int, str | None] = {}
    for first, last, _, stated in _placed(element.findall("Table/Column"), "Span"):
        column_styles |= dict.fromkeys(range(first, min(last + 1, COLUMNS)), stated.get("StyleID"))
        if is_on(stated.get("Hidden")):
            sheet.hide_columns(first, last)
    for row, _, cells, of_row in _placed(element.findall("Table/Row"), "Span"):
        if is_on(of_row.get("Hidden")):
            sheet.hidden_rows.add(row)
        for left, right, cell, stated in _placed(cells.findall("Cell"), "MergeAcross"):
            style = styles.get(stated.get("StyleID") or of_row.get("StyleID") or column_styles.get(left), {})
            _read_cell(sheet, Area(row, left, row + number(stated.get("MergeDown")), right), cell, style)


def _read_cell(sheet: Sheet, area: Area, cell: Element, style: dict[str, str]) -> None:
    stated, data = attributes(cell), cell.find("Data")
    formula = stated.get("Formula", "")
    text = formula if data is None else formulas.linked(_shown(data, style), formula)
    sheet.write(area.top, area.left, notation.link(text, stated.get("HRef", "")))
    if (area.top, area.left) != (area.bottom, area.right):
        sheet.merged.append(area)
    for note in cell.iterfind("Comment"):
        sheet.add_note(
            area.top, area.left, "".join(note.itertext()).strip(), attributes(note).get("Author", "")
        )


def _shown(data: Element, style: dict[str, str]) -> str:
    code = style.get("Format", formats.GENERAL)
    code = NAMED_FORMATS.get(code, code)
    height = fonts.HEIGHTS.get(style.get("VerticalAlign", "").lower(), 0)
    look = Look(struck=is_on(style.get("StrikeThrough")), height=height, font=style.get("FontName", ""))
    value = (data.text or "").strip()
    match attributes(data).get("Type"):
        case "Number":
            value = formats.stored_number(value, code)
        case "DateTime":
            value = formats.iso_date(value, code)
        case "Boolean":
            value = "TRUE" if is_on(value) else "FALSE"
        case _:
            return formats.text(fonts.join(_runs(data, look)), code)
    return fonts.apply(value, look)


def _runs(element: Element, look: Look) -> Iterator[Run]:
    look = Look(
        struck=look.struck or element.tag == "S",
        height={"Sup": 1, "Sub": -1}.get(element.tag, look.height),
        font=attributes(element).get("Face", look.font),
    )
    yield Run(element.text or "", look)
    for child in element:
        yield from _runs(child, look)
        yield Run(child.tail or "", look)
