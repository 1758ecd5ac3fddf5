"""Sizes the report's bars, in percentages for SVG attributes, since the CSP allows no inline style."""

from dataclasses import dataclass

from assistant.metering import reports
from assistant.metering.reports import Line, Period

MOST_BARS = 50
COLUMN_FILL = 0.8


@dataclass(frozen=True)
class Bar:
    line: Line
    length: str
    offset: str  # along the axis, where it is drawn as a column


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    peak: Line
    thickness: str


def charts_of(period: Period) -> dict[str, object]:
    """The bars show cost, or tokens where nothing had a price."""
    days = reports.by_day(period)
    total = reports.total_of(days)
    return {
        "total": total,
        "days": _chart(days, total),
        "users": _chart(_leaders(reports.by_user(period.calls())), total),
        "models": _chart(_leaders(reports.by_model(period.calls())), total),
    }


def _leaders(lines: list[Line]) -> list[Line]:
    rest = lines[MOST_BARS:]
    return [*lines[:MOST_BARS], reports.total_of(rest, f"({len(rest)} more)")] if rest else lines


def _chart(lines: list[Line], total: Line) -> Chart:
    def size(line: Line) -> int:
        return line.cost if total.cost else line.tokens

    peak = max(lines, key=size, default=total)
    slot = 1 / (len(lines) or 1)
    bars = [
        Bar(line, _percent(size(line) / (size(peak) or 1)), _percent((index + (1 - COLUMN_FILL) / 2) * slot))
        for index, line in enumerate(lines)
    ]
    return Chart(bars, peak, _percent(slot * COLUMN_FILL))


def _percent(fraction: float) -> str:
    """As text, or a template would write it with the reader's decimal comma."""
    return f"{fraction:.3%}"
