"""Applies Excel's number formats, such as #,##0.00 "kg" or [h]:mm."""

import functools
import re
from datetime import datetime, timedelta

from xlfmt import format_value
from xlrd.formatting import std_format_strings

from extraction import notation
from extraction.readers.sheets import amounts, dates, numbers

GENERAL = "General"
LONGEST_CODE = 255
THAI_NUMBERS = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 69: 12, 70: 13}
THAI_TIMES = {75: 20, 76: 21, 78: 45, 79: 46, 80: 47}
# East Asian and Thai dates. Some of these ids are a date in one language and a time in another.
LOCAL_DATES = [*range(27, 32), *range(34, 37), *range(50, 59), *range(71, 75), 77, 81]
BUILT_IN: dict[int, str] = {
    **std_format_strings,
    **{thai: std_format_strings[western] for thai, western in (THAI_NUMBERS | THAI_TIMES).items()},
    **dict.fromkeys(LOCAL_DATES, "yyyy-mm-dd"),
    32: "h:mm",
    33: "h:mm:ss",
    47: "mm:ss.0",
}

LITERAL = r'"[^"]*"|[\\_*].'
NOT_A_CODE = re.compile(rf"{LITERAL}|\[(?![hms]+\])[^\]]*\]|general|am/pm|a/p|e[+-]", re.IGNORECASE)
LANGUAGE = re.compile(r"\[\$-[^\]]*\]")  # which xlfmt would show as a dollar sign
LABEL = re.compile(r'"[^"]*[^\W\d]{2}[^"]*"')  # as in "Due "d/m/yy
THAI_CODES = str.maketrans("วดปชนท", "dmyhms")


@functools.lru_cache(maxsize=4096)
def number(value: float, code: str, from_1904: bool = False) -> str:
    if code == GENERAL:
        return numbers.plain(value)
    try:
        return _number(value, _understood(code), from_1904)
    except (ArithmeticError, LookupError, ValueError):  # a broken format, or a date after the year 9999
        return numbers.plain(value)


def stored_number(value: str, code: str, from_1904: bool = False) -> str:
    if code == GENERAL and value.isdecimal():  # as it is, for an identifier of more than 15 digits
        return value
    try:
        return number(float(value), code, from_1904)
    except ValueError:  # text that its writer did not mark as such
        return value


def iso_date(value: str, code: str) -> str:
    """Strict Open XML and Excel 2003 XML store dates and times as text."""
    try:
        moment = datetime.fromisoformat(value).replace(tzinfo=None)
    except ValueError:  # a time alone
        return value
    serial = (moment - dates.from_serial(0, from_1904=False)) / timedelta(days=1)
    if 1 <= serial < 61:  # before the day that Excel adds to 1900
        serial -= 1
    return number(serial, code if re.search("[ymdhs]", _letters(code)) else "yyyy-mm-dd")


def text(value: str, code: str) -> str:
    """Formats such as @" Ltd" add to text, and ;;; hides it."""
    if code in (GENERAL, "@") or not value.strip():
        return value
    shown = str(format_value(value, _understood(code)))
    if value in shown:
        return shown
    return numbers.with_value(shown, value) if shown.strip() else f"{notation.HIDDEN} {value}"


@functools.lru_cache(maxsize=1024)
def _understood(code: str) -> str:
    """A format is cut at Excel's own limit, since each cell costs time in proportion to it."""
    return LANGUAGE.sub("", code[:LONGEST_CODE])


@functools.lru_cache(maxsize=1024)
def _letters(code: str) -> str:
    return NOT_A_CODE.sub("", code).lower().translate(THAI_CODES)


def _number(value: float, code: str, from_1904: bool) -> str:
    letters = _letters(code)
    if code.lower() in ("", "general", "@"):
        return numbers.plain(value)
    if not _is_date_or_time(letters):
        return numbers.checked(amounts.shown(value, code), value, is_percentage="%" in letters)
    if re.search("[hs[]", letters) and not re.search("[ydeb]|mmm", letters):
        return _time(value, code, letters, from_1904)
    return _date(value, code, letters, from_1904)


@functools.lru_cache(maxsize=1024)
def _is_date_or_time(letters: str) -> bool:
    first_section = letters.partition(";")[0]
    has_digits = re.search(r"[0#?]", re.sub(r"s\]?\.0+", "s", first_section))
    return not has_digits and bool(re.search("[ymdhs]|^[geab]+$", letters))


def _time(days: float, code: str, letters: str, from_1904: bool) -> str:
    shown = ("-" if days < 0 else "") + str(format_value(abs(days), code)).strip()
    wraps_at = 1 if "h" in letters else 1 / 24
    if "[" in letters or abs(days) < wraps_at:
        return shown
    return numbers.with_value(shown, dates.unwrapped(days, from_1904))


def _date(serial: float, code: str, letters: str, from_1904: bool) -> str:
    if 0 <= serial < 1 and not from_1904:  # no day at all
        return dates.duration(serial) if serial else "0"
    written = dates.written(dates.from_serial(serial, from_1904), "h" in letters, "s.0" in letters)
    is_whole = re.search("[yeb]", letters) and re.search("(?<!d)dd?(?!d)", letters)
    if (is_whole and not LABEL.search(code)) or serial < 0 or re.search("[geba]", letters):
        return written
    return numbers.with_value(format_value(serial, code, from_1904).strip(), written)
