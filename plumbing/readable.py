"""Stored values as HTML that someone who is no programmer can read."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal

from django.utils.dateformat import format as format_date
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

DEEPEST = 20


def render_value(value: object, depth: int = 0) -> SafeString:
    match value:
        case dict() | list() if depth >= DEEPEST:
            return SafeString("…")
        case dict() if value:
            pairs = ((label_for(name), render_value(each, depth + 1)) for name, each in value.items())
            return format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs))
        case list() if value:
            items = ((render_value(each, depth + 1),) for each in value)
            return format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", items))
        case str() if value:
            return format_html('<span class="plain">{}</span>', value)
    return conditional_escape(in_words(value))


def in_words(value: object) -> str:
    match value:
        case None | "" | [] | dict():
            return "-"
        case bool():
            return _("Yes") if value else _("No")
        case datetime():
            return format_date(value.astimezone(UTC), "j F Y, H:i") + " UTC"
        case date():
            return format_date(value, "j F Y")
        case Decimal():
            return f"{value.normalize():f}"
    return str(value)


def label_for(name: str) -> str:
    """Both `first_name` and `firstName` become "First name"."""
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name).strip().capitalize()
