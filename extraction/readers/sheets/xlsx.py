"""XLSX, with its kinds for macros and templates.

No library gives number formats, hidden rows, rich text and notes from every file that Excel opens.
"""

from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from extraction import refusals
from extraction.content import Content, File
from extraction.readers.office.markup import MISSING, find, is_on, number
from extraction.readers.office.package import Package, Part
from extraction.readers.sheets import (
    grid,
    margins,
    markup,
    references,
    xlsb,
    xlsx_conditions,
    xlsx_drawings,
    xlsx_notes,
    xlsx_text,
    xlsx_tick_boxes,
)
from extraction.readers.sheets.workbook import Sheet, Workbook
from extraction.readers.sheets.xlsx_cells import Cells

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def read(file: File) -> Content:
    main, book = Package(file.data).main_part(), Workbook()
    if main.name.endswith(".bin"):
        return xlsb.read(main)
    if main.root.tag != "workbook":
        raise refusals.damaged()
    cells, people = _cells(main), xlsx_notes.people(main)
    for position, entry in enumerate(main.root.iterfind("sheets/sheet"), 1):
        is_hidden = entry.get("state", "visible") != "visible"
        sheet = book.add_sheet(xlsx_text.unescape(entry.get("name", "")), is_hidden)
        if entry.get("r:id") == "":  # a macro module of an old workbook
            continue
        part = main.follow(entry.get("r:id") if main.relationships else None)
        if part.name == "missing":
            part = Part(main.package, f"/xl/worksheets/sheet{position}.xml")
        controls = _read_sheet(sheet, part, cells)
        xlsx_notes.read(sheet, part, people)
        xlsx_tick_boxes.read(sheet, part, controls.values())
        xlsx_drawings.read(sheet, part, controls)
    return grid.content(book, MEDIA_TYPE)


def _cells(main: Part) -> Cells:
    styles = _styles(main)
    return Cells(
        _strings(markup.related(main, "sharedStrings", "/xl/sharedStrings.xml").read()),
        xlsx_text.styles(styles),
        xlsx_conditions.codes(styles),
        xlsx_drawings.cell_pictures(main),
        from_1904=is_on(find(main.root, "workbookPr").get("date1904")),
        is_uncalculated=is_on(find(main.root, "calcPr").get("fullCalcOnLoad")),
    )


def _styles(main: Part) -> Element:
    """Their loss matters only once a cell asks for one."""
    try:
        return markup.related(main, "styles", "/xl/styles.xml").root
    except (ExpatError, refusals.FileRefused):
        return MISSING


def _strings(data: bytes) -> list[xlsx_text.Runs]:
    strings = []
    for element in markup.elements(data) if data else ():
        if element.tag == "si":
            strings.append(xlsx_text.runs(element))
            element.clear()
    return strings


def _read_sheet(sheet: Sheet, part: Part, cells: Cells) -> dict[str, Part]:
    """Gives its controls, by the ids of their shapes."""
    row, controls = -1, {}
    for element in markup.elements(part.read()):
        match element.tag:
            case "c" | "v":  # most elements, which their row reads
                pass
            case "row":
                row = _read_row(sheet, element, row, cells)
                element.clear()
            case "col" if is_on(element.get("hidden")) or element.get("width") == "0":
                sheet.hide_columns(number(element.get("min"), 1) - 1, number(element.get("max"), 1) - 1)
            case "mergeCell" if reference := element.get("ref"):
                sheet.merged.append(references.area(reference))
            case "hyperlink" if reference := element.get("ref"):
                address = part.address(markup.attributes(element).get("id"))
                location = f"#{element.get('location')}" if element.get("location") else ""
                sheet.link(references.area(reference), address + location)
            case "conditionalFormatting":
                xlsx_conditions.read(sheet, element, cells.conditional_codes)
            case "drawing" | "legacyDrawing":
                part.require(markup.attributes(element).get("id"))
            case "control":
                controls[element.get("shapeId", "")] = part.follow(markup.attributes(element).get("id"))
            case "oddHeader" | "evenHeader" | "firstHeader":
                sheet.add_text("Header", margins.text(xlsx_text.unescape(element.text or "")))
            case "oddFooter" | "evenFooter" | "firstFooter":
                sheet.add_text("Footer", margins.text(xlsx_text.unescape(element.text or "")))
    return controls


def _read_row(sheet: Sheet, element: Element, previous: int, cells: Cells) -> int:
    """A row or a cell that does not say where it is follows the one before it."""
    stated = element.get("r") or find(element, "c").get("r")
    row = references.area(stated).top if stated else previous + 1
    if is_on(element.get("hidden")) or element.get("ht") == "0":
        sheet.hidden_rows.add(row)
    column = -1
    for cell in element:
        if not cells.styles and number(cell.get("s")):  # a date would read as 45355
            raise refusals.damaged()
        reference = cell.get("r")
        column = references.column_of(reference) if reference else column + 1
        if picture := cells.pictures.get(cell.get("vm", "")):
            sheet.write(row, column, sheet.flow.picture(picture.name, picture.read, ""))
            sheet.add()
        elif len(cell):
            sheet.write(row, column, cells.text(cell, row, column))
    return row
