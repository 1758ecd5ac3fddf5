"""The formulas of an XLS sheet that are links, or whose results were not saved."""

import re
from typing import Any

from xlrd.formula import FMLA_TYPE_CELL, FMLA_TYPE_SHARED, decompile_formula

from extraction.readers.sheets.references import Area
from extraction.readers.sheets.workbook import Sheet
from extraction.readers.sheets.xls_records import Records, number, text

FORMULA, TEXT_RESULT, SHARED_FORMULA = 0x06, 0x207, 0x4BC
EMPTY_RESULT, ZERO_RESULT = re.compile(rb"\x03.{5}\xff\xff", re.DOTALL), bytes(8)
# Its address is in quotes, and perhaps its label.
HYPERLINK = re.compile(rb"\x17(.)(.*)[\x22\x42\x62][\x01\x02]\x67\x01", re.DOTALL)
ARITHMETIC = re.compile(r'(SUM|COUNT|AVERAGE|MIN|MAX|ROUND)[^&]*|[^"&]*[-+*/][^"&]*')


def read(sheet: Sheet, source: Any, records: Records, is_from_libreoffice: bool) -> None:
    kept = [(kind, body) for kind, body in records if kind in (FORMULA, TEXT_RESULT, SHARED_FORMULA)]
    formulas = [body for kind, body in kept if kind == FORMULA]
    shared = {(number(body, 0), body[4]): body[10:] for kind, body in kept if kind == SHARED_FORMULA}
    # A program that cannot calculate, such as xlwt, gives empty text as every result.
    is_uncalculated = all(EMPTY_RESULT.match(body, 6) for body in formulas)
    # LibreOffice saves 0 for each result that is text, unless it has just calculated them.
    has_false_zeros = is_from_libreoffice and all(kind != TEXT_RESULT for kind, _ in kept)
    for body in formulas:
        row, column, tokens = number(body, 0), number(body, 2), body[22 : 22 + number(body, 20)]
        if link := HYPERLINK.fullmatch(tokens):
            _link(sheet, row, column, link)
        elif is_uncalculated:
            formula = _written(source, tokens, row, column, shared)
            sheet.write(row, column, f"={formula}" if formula else "[A formula without a result]")
        elif has_false_zeros and body[6:14] == ZERO_RESULT:
            formula = _written(source, tokens, row, column, shared)
            if not ARITHMETIC.fullmatch(formula):
                sheet.write(row, column, f"[or unsaved text from ={formula}]")


def _link(sheet: Sheet, row: int, column: int, link: re.Match[bytes]) -> None:
    length, rest = ord(link[1]), link[2]
    label = rest[1 + length * (2 if number(rest, 0, size=1) & 1 else 1) :]
    if label.startswith(b"\x17") and sheet.rows[row].get(column, "0") == "0":
        sheet.rows[row][column] = text(label[2:], number(label, 1, size=1))
    sheet.link(Area(row, column, row, column), text(rest, length))


def _written(source: Any, tokens: bytes, row: int, column: int, shared: dict[tuple[int, int], bytes]) -> str:
    kind = FMLA_TYPE_CELL
    if tokens.startswith(b"\x01"):  # which names the first cell of a formula that was filled down
        kind, tokens = FMLA_TYPE_SHARED, shared.get((number(tokens, 1), number(tokens, 3)), b"")
    try:
        return decompile_formula(source, tokens, len(tokens), kind, row, column) or ""
    except Exception:  # xlrd knows only the usual ones
        return ""
