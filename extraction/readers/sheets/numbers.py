"""A number as its sheet shows it. Where that would mislead a sum, its value follows: $1,235 [=1234.56]"""

import re

from extraction import notation

ONE_NUMBER = re.compile(r"[^\d.]*((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?)(?<=\d)\D*")
MINUS = re.compile("[-(\N{MINUS SIGN}\N{EN DASH}▲△]")  # Japanese accounts use the triangles
EXCEL_DIGITS = 15


def plain(value: float, digits: int = EXCEL_DIGITS) -> str:
    return f"{value or 0:.{digits}g}"


def with_value(shown: str, value: object) -> str:
    return f"{shown} [={value}]" if shown else f"{notation.HIDDEN} {value}"


def checked(shown: str, value: float, is_percentage: bool = False) -> str:
    shown = " ".join(shown.split())
    if not value:  # such as the dash of accounts
        return shown
    if is_percentage:
        value *= 100
    digits = re.sub(r"\D", "", shown).lstrip("0")
    # Three digits more than are shown, and the cents, are enough to add up right.
    precision = max(len(digits) + 3, len(f"{abs(value):.0f}") + 2, 6)
    exact = plain(value, min(precision, EXCEL_DIGITS))
    if _has_size(shown, digits, exact.lstrip("-")) and (value > 0 or MINUS.search(shown)):
        return shown
    return with_value(shown, f"{exact}%" if is_percentage else exact)


def _has_size(shown: str, digits: str, size: str) -> bool:
    if number := ONE_NUMBER.fullmatch(shown):
        return float(number[1].replace(",", "")) == float(size)
    # Such as 1.234,50 €, 1.2E+04 or a telephone number
    return size.partition("e")[0].replace(".", "").strip("0") in digits
