"""Shortens the amounts of a workbook that would otherwise be too long."""

import re
from collections import defaultdict

# A currency sign or a unit around an amount with decimals or separators, and perhaps its exact value
AMOUNT = re.compile(
    r"(?P<sign>-?)(?P<before>[$€£¥₹₩] ?|[A-Z]{3} |)(?P<size>(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?)"
    r"(?P<after>(?: [^\W\d]+| ?[$€£¥])?)(?: \[=(?P<exact>-?[\d.]+)\])?"
)


def shorten(rows: dict[int, dict[int, str]]) -> dict[int, str]:
    """Where a column's amounts have one unit, $1,234.50 becomes 1234.5. Gives those units, such as $#."""
    units = defaultdict(set)
    for cells in rows.values():
        for column, text in cells.items():
            if amount := AMOUNT.fullmatch(text):
                units[column].add(f"{amount['before']}#{amount['after']}")
    common = {column: found.pop() for column, found in units.items() if len(found) == 1}
    for cells in rows.values():
        for column in cells.keys() & common.keys():
            if amount := AMOUNT.fullmatch(cells[column]):
                cells[column] = amount["exact"] or amount["sign"] + _bare(amount)
    return {column: unit for column, unit in common.items() if unit != "#"}


def _bare(amount: re.Match[str]) -> str:
    size = amount["size"].replace(",", "")
    has_unit = amount["before"] or amount["after"]  # without one, 1.10 may be a version
    return size.rstrip("0").rstrip(".") if has_unit and "." in size else size
