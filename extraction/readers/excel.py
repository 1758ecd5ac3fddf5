"""Each sheet of a workbook, as CSV."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import tee
from typing import Any

from openpyxl import load_workbook

from extraction.content import Block, Content, File, collect

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
BARE_FORMULA = re.compile(rb"</(\w+:)?f>(?!\s*<(\w+:)?v>[^<])")
LITERAL = re.compile(r'"[^"]*"|\\.')  # in a number format


def read(file: File) -> Content:
    return Content(MEDIA_TYPE, collect([Block("\n".join(_lines(file.data)))]))


def _lines(data: bytes) -> Iterator[str]:
    """A workbook that a program wrote has formulas without results. Those take a second reading."""
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = load_workbook(io.BytesIO(data), read_only=True) if _lacks_results(data) else None
    for sheet in book.worksheets:
        hidden = "" if sheet.sheet_state == "visible" else ", hidden"
        heading = [f"[Sheet: {sheet.title}{hidden}]"]
        rows = (_rows(sheet), _rows(formulas[sheet.title])) if formulas else tee(_rows(sheet))
        for line in filter(None, map(_line, *rows)):
            yield from (*heading, line)
            heading = []


def _lacks_results(data: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(data))
    sheets = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
    return any(map(BARE_FORMULA.search, sheets))


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # which some programs state wrongly
    return sheet.iter_rows()


def _line(results: Any, formulas: Any) -> str:
    cells = list(map(_cell, results, formulas))
    while cells and not cells[-1]:
        cells.pop()
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _cell(result: Any, formula: Any) -> str:
    match value := result.value:
        case None if result.data_type == "str":  # a formula that gave empty text
            return ""
        case None:
            return str(getattr(formula.value, "text", formula.value) or "")
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, LITERAL.sub("", result.number_format))
        case datetime() if value.time() == time():
            return str(value.date())
    return str(value)


def _number(value: float, shown_as: str) -> str:
    """To Excel's own 15 digits, and unrounded otherwise."""
    if "%" in shown_as:
        return f"{value * 100:.15g}%"
    if re.fullmatch("00+", shown_as) and isinstance(value, int):  # such as a postcode
        return str(value).zfill(len(shown_as))
    return str(value) if isinstance(value, int) else f"{value:.15g}"
