"""The formulas of an XLS sheet that are links, or that have no results."""

import re
from typing import Any

from xlrd.formula import FMLA_TYPE_CELL, decompile_formula

from extraction.readers.sheets.references import Area
from extraction.readers.sheets.workbook import Sheet
from extraction.readers.sheets.xls_records import Records, number, text

FORMULA = 0x06
EMPTY_RESULT = re.compile(rb"\x03.{5}\xff\xff", re.DOTALL)
HYPERLINK = re.compile(rb"\x17(.)(.*)[\x22\x42\x62][\x01\x02]\x67\x01", re.DOTALL)  # of a text in quotes


def read(sheet: Sheet, source: Any, records: Records) -> None:
    formulas = [body for kind, body in records if kind == FORMULA]
    # A program that cannot calculate, such as xlwt, gives empty text as every result.
    is_uncalculated = all(EMPTY_RESULT.match(body, 6) for body in formulas)
    for body in formulas:
        row, column, tokens = number(body, 0), number(body, 2), body[22 : 22 + number(body, 20)]
        if link := HYPERLINK.fullmatch(tokens):
            sheet.link(Area(row, column, row, column), text(link[2], ord(link[1])))
        elif is_uncalculated:
            sheet.write(row, column, _written(source, tokens, row, column))


def _written(source: Any, tokens: bytes, row: int, column: int) -> str:
    try:
        formula = decompile_formula(source, tokens, len(tokens), FMLA_TYPE_CELL, row, column)
    except Exception:  # xlrd knows only the usual ones
        formula = None
    return f"={formula}" if formula else "[A formula without a result]"
