"""The text boxes, charts and pictures of an XLSX sheet."""

import contextlib
from collections.abc import Container
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Omission
from extraction.readers.office import charts, drawings
from extraction.readers.office.markup import find, number, outermost
from extraction.readers.office.package import Part
from extraction.readers.sheets.workbook import Sheet

SHAPES = ("sp", "cxnSp", "contentPart", "pic", "graphicFrame")


def read(sheet: Sheet, part: Part, controls: Container[str] = ()) -> None:
    for drawing in part.all_related("drawing"):
        for shape in outermost(drawing.root, SHAPES):
            is_control = find(shape, ".//cNvPr").get("id", "") in controls
            if not is_control and shape.find(".//compatExt") is None:  # else only an outline
                _read_shape(sheet, drawing, shape)
    for _ in [*part.all_related("oleObject"), *part.all_related("package")]:
        sheet.leave_out(Omission.EMBEDDED_FILE)
    for _ in part.all_related("control"):  # ActiveX
        sheet.leave_out(Omission.DRAWING, "a control")


def _read_shape(sheet: Sheet, part: Part, shape: Element) -> None:
    description = drawings.description(find(shape, ".//cNvPr"))
    if shape.tag == "pic":
        picture = part.follow(find(shape, ".//blip").get("r:embed"))
        sheet.add_picture(picture.name, picture.read, description)
    elif (chart := shape.find(".//chart")) is not None:  # whose values are in the cells
        title = find(part.follow(chart.get("r:id")).root, "chart/title")
        sheet.leave_out(Omission.CHART, charts.words(title) or description)
    elif (diagram := shape.find(".//relIds")) is not None:
        sheet.add(*drawings.graphic(diagram, description, part, sheet.flow))
    elif text := drawings.plain_text(shape, part, sheet.flow, " / "):
        address = part.address(find(shape, ".//cNvPr/hlinkClick").get("r:id"))
        sheet.add_text("Text box", notation.link(text, address))
    else:
        sheet.leave_out(Omission.DRAWING, description)


def cell_pictures(main: Part) -> dict[str, Part]:
    """Each picture that is placed in a cell, by the cell's `vm`. The cell's value is only an error."""
    listing = main.related("richValueRel")
    parts = [listing.follow(each.get("r:id")) for each in listing.root]
    values = main.related("rdRichValue").root
    structures = main.related("rdRichValueStructure").root
    metadata = main.related("sheetMetadata").root
    blocks = metadata.findall("futureMetadata[@name='XLRICHVALUE']//rvb")
    pictures = {}
    for key, record in enumerate(metadata.iterfind("valueMetadata/bk/rc"), 1):
        with contextlib.suppress(IndexError):
            value = values[number(blocks[number(record.get("v"))].get("i"))]
            if structures[number(value.get("s"))].get("t") == "_localImage":
                pictures[str(key)] = parts[number(value[0].text)]
    return pictures
