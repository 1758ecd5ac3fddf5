"""The cells of an OpenDocument spreadsheet."""

import re
from datetime import datetime
from xml.etree.ElementTree import Element

from extraction.readers.sheets import dates, fonts, formulas, numbers
from extraction.readers.sheets.ods_styles import Properties, Styles

DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
REFERENCE = re.compile(r'("[^"]*")|\[([^\]]*)\]')  # [.A1:.B2], outside of quotes


def cell_text(cell: Element, stated: Properties, styles: Styles, properties: Properties) -> str:
    """The file holds the text that a cell shows, in its author's language, beside its value."""
    kind, formula = stated.get("value-type"), stated.get("formula", "")
    has_text = cell.find("p") is not None
    if kind in (None, "string", "error", "void"):
        text = "\n".join(styles.lines(cell, properties)) or stated.get("string-value", "")
        return formulas.linked(text, formula) if text or has_text or kind else _formula(formula)
    shown = " ".join(styles.lines(cell, {}))
    try:
        text = _value(stated, shown, has_text)
    except (KeyError, OverflowError, ValueError):
        text = shown or _formula(formula)
    return formulas.linked(fonts.apply(text, styles.look(properties)), formula)


def _formula(formula: str) -> str:
    written = formula[formula.find("=") :]
    return REFERENCE.sub(lambda match: match[1] or re.sub(r"(^|(?<=:))\.", "", match[2]), written)


def _value(stated: Properties, shown: str, has_text: bool) -> str:
    match stated["value-type"]:
        case "boolean":
            return (shown or stated["boolean-value"]).upper()
        case "date":
            return _date(datetime.fromisoformat(stated["date-value"]).replace(tzinfo=None), shown)
        case "time":
            return _time(stated["time-value"], shown)
    value, is_percentage = float(stated["value"]), stated["value-type"] == "percentage"
    if shown in ("TRUE", "FALSE"):
        return shown
    if not (shown or (has_text and value)):  # a program wrote it, and left the showing to LibreOffice
        unit = "%" if is_percentage else f" {stated.get('currency', '')}"
        shown = numbers.plain(value * 100 if is_percentage else value) + unit
    return numbers.checked(shown, value, is_percentage)


def _date(moment: datetime, shown: str) -> str:
    """One that shows only a part, such as its month, is given both ways."""
    written = dates.written(moment, shows_time=":" in shown)
    parts = re.findall(r"\d+|[^\W\d]+", re.sub(r"\d+:[\d:.,]+", "", shown))
    return written if len(parts) > 2 or not shown else numbers.with_value(shown, written)


def _time(value: str, shown: str) -> str:
    if not (match := DURATION.fullmatch(value)):
        raise ValueError(value)
    days, hours, minutes, seconds = (float(part or 0) for part in match.groups()[1:])
    length = days + (hours + minutes / 60 + seconds / 3600) / 24
    days = -length if match[1] else length
    exact = dates.duration(days)
    if shown in ("", value):
        return exact
    is_wrapped = (length >= 1 or match[1]) and not shown.lstrip("0").startswith(exact.partition(":")[0])
    return numbers.with_value(shown, dates.unwrapped(days, from_1904=False)) if is_wrapped else shown
