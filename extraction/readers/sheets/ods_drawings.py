"""The notes, tick boxes, text boxes, charts and pictures of an OpenDocument spreadsheet."""

import base64
from functools import partial
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.content import Omission
from extraction.readers.office.markup import find, is_on
from extraction.readers.office.package import Package
from extraction.readers.opendocument import charts
from extraction.readers.sheets.markup import attributes
from extraction.readers.sheets.ods_styles import Styles
from extraction.readers.sheets.workbook import Sheet

NO_SHAPES = ("p", "h", "list", "title", "desc", "detective", "cell-range-source")


class Drawings:
    def __init__(self, styles: Styles, package: Package | None) -> None:
        self.styles, self.package = styles, package
        self.tick_boxes: dict[str | None, tuple[bool, str]] = {}

    def add_tick_box(self, control: Element) -> None:
        """It is described before the rows, and placed among them."""
        stated = attributes(control)
        is_ticked = stated.get("current-state") == "checked" or is_on(stated.get("current-selected"))
        self.tick_boxes[stated.get("id")] = is_ticked, stated.get("label", "")

    def read(self, sheet: Sheet, parent: Element, cell: tuple[int, int] | None = None) -> None:
        for shape in parent:
            if shape.tag in NO_SHAPES:
                continue
            lines = [line for line in self.styles.lines(shape, {}) if line.strip()]
            if shape.tag in ("g", "a"):
                self.read(sheet, shape, cell)
            elif shape.tag == "annotation" and cell:
                sheet.add_note(*cell, " ".join(lines), shape.findtext("creator", ""))
            elif shape.tag == "control" and (box := self.tick_boxes.get(attributes(shape).get("control"))):
                _place_tick_box(sheet, cell, *box)
            elif lines:
                sheet.add_text("Text box", " / ".join(lines))
            else:
                self._read_frame(sheet, shape)

    def _read_frame(self, sheet: Sheet, frame: Element) -> None:
        description = frame.findtext("desc") or frame.findtext("title", "")
        if (embedded := frame.find("object")) is not None:
            self._read_object(sheet, embedded, description)
        elif frame.find("object-ole") is not None:
            sheet.leave_out(Omission.EMBEDDED_FILE, description)
        elif images := frame.findall("image"):  # the last is a bitmap, if the first is not
            self._read_picture(sheet, images[-1], description)
        else:
            sheet.leave_out(Omission.DRAWING, description)

    def _read_picture(self, sheet: Sheet, image: Element, description: str) -> None:
        if self.package:
            sheet.add_picture(_part(image), partial(self.package.read, _part(image)), description)
        else:
            encoded = image.findtext("binary-data", "")
            sheet.add_picture(encoded, partial(base64.b64decode, encoded), description)

    def _read_object(self, sheet: Sheet, embedded: Element, description: str) -> None:
        document = self.package.xml(f"{_part(embedded)}/content.xml") if self.package else embedded
        if (chart := document.find(".//chart/chart")) is None:
            sheet.leave_out(Omission.EMBEDDED_FILE, description)
        else:
            sheet.leave_out(Omission.CHART, charts.words(find(chart, "title")) or description)


def _part(element: Element) -> str:
    return attributes(element).get("href", "")


def _place_tick_box(sheet: Sheet, cell: tuple[int, int] | None, is_ticked: bool, label: str) -> None:
    if cell:
        sheet.add_tick_box(*cell, is_ticked, label)
    else:
        sheet.add_text("Tick box", f"{notation.tick_box(is_ticked)} {label}")
