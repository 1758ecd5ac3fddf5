"""The cells of an XLSX sheet."""

import functools
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from extraction import notation
from extraction.readers.office.markup import is_on
from extraction.readers.office.package import Part
from extraction.readers.sheets import fonts, formats, formulas, xlsx_text
from extraction.readers.sheets.references import cell_name
from extraction.readers.sheets.xlsx_text import Runs, Style

PLAIN = Style()


@dataclass
class Cells:
    strings: list[Runs]
    styles: dict[str, Style]
    conditional_codes: dict[str, str]
    pictures: dict[str, Part]
    from_1904: bool
    is_uncalculated: bool  # then a result of 0 only holds the place of one, as XlsxWriter leaves it
    shared_formulas: dict[str | None, tuple[str, str]] = field(default_factory=dict)

    def text(self, cell: Element, row: int, column: int) -> str:
        value, formula = cell.findtext("v"), cell.find("f")
        if formula is None:
            return self._shown(cell, value or "")
        if formula.text and formula.get("t") == "shared":
            self.shared_formulas[formula.get("si")] = (f"={formula.text}", cell_name(row, column))
        has_result = value or cell.get("t") in ("str", "inlineStr")
        if not has_result or (value == "0" and self.is_uncalculated):
            return self._formula(formula, row, column) or self._shown(cell, value or "")
        return formulas.linked(self._shown(cell, value or ""), formula.text or "")

    def _formula(self, formula: Element, row: int, column: int) -> str:
        if formula.text:
            return f"={formula.text.removeprefix('=')}"
        if shared := self.shared_formulas.get(formula.get("si")):
            return str(_translator(*shared).translate_formula(cell_name(row, column)))
        return ""

    def _shown(self, cell: Element, value: str) -> str:
        style, kind = self.styles.get(cell.get("s", "0"), PLAIN), cell.get("t")
        if (inline := cell.find("is")) is not None:
            return _string(xlsx_text.runs(inline), style)
        if not value.strip():
            return ""
        match kind:
            case "s":
                return _string(self.strings[int(value)], style)
            case "str" | "inlineStr" | "e":
                return _string([(xlsx_text.unescape(value), None)], PLAIN if kind == "e" else style)
            case "b" if style.is_tick_box:
                return notation.tick_box(is_on(value.lower()))
            case "b":
                value = "TRUE" if is_on(value.lower()) else "FALSE"
            case "d":
                value = formats.iso_date(value, style.code)
            case _:
                value = formats.stored_number(value, style.code, self.from_1904)
        return fonts.apply(value, style.look)


def _string(runs: Runs, style: Style) -> str:
    return formats.text(xlsx_text.written(runs, style.look), style.code)


@functools.lru_cache(maxsize=256)
def _translator(formula: str, origin: str) -> Any:
    from openpyxl.formula.translate import Translator  # slow to load, and seldom needed

    return Translator(formula, origin)
