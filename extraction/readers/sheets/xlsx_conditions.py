"""Conditional formatting can give cells another number format, and so another currency or unit."""

from xml.etree.ElementTree import Element

from extraction.readers.office.markup import find
from extraction.readers.sheets import formats, xlsx_text
from extraction.readers.sheets.workbook import Sheet


def codes(styles: Element) -> dict[str, str]:
    """The number formats that rules refer to."""
    return {str(index): _code(style) for index, style in enumerate(styles.iterfind("dxfs/dxf"))}


def read(sheet: Sheet, formatting: Element, shared_codes: dict[str, str]) -> None:
    """A rule that refers to another sheet has its cells and its format in elements of its own."""
    cells = (formatting.get("sqref") or formatting.findtext("sqref", "")).split()
    for rule in formatting.findall("cfRule"):
        code = shared_codes.get(rule.get("dxfId", "")) or _code(find(rule, "dxf"))
        if cells and code not in ("", formats.GENERAL):
            sheet.add_conditional_format(cells, code, _condition(rule))


def _code(style: Element) -> str:
    return xlsx_text.unescape(find(style, "numFmt").get("formatCode", ""))


def _condition(rule: Element) -> str:
    formulas = " and ".join(each.text or "" for each in rule if each.tag in ("formula", "f"))
    if rule.get("type") == "cellIs":
        return f"the value is {rule.get('operator', '')} {formulas}"
    return formulas or rule.get("type", "")
