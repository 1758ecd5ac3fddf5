"""Dates are written as 2024-03-04, since 03/04/24 is another day in another country."""

from datetime import date, datetime, time, timedelta

DAY = 86_400_000  # milliseconds
LONGEST_DURATION = 3_650  # days, past which a time of day is taken to belong to a date


def from_serial(serial: float, from_1904: bool) -> datetime:
    start = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
    if not from_1904 and 0 < serial < 60:  # Excel counts a 29 February 1900, which never was
        serial += 1
    return datetime.combine(start, time()) + timedelta(milliseconds=round(serial * DAY))


def written(moment: datetime, shows_time: bool = False, shows_fraction: bool = False) -> str:
    if shows_fraction:
        return moment.isoformat(" ", "milliseconds")
    moment = (moment + timedelta(milliseconds=500)).replace(microsecond=0)
    if moment.time() == time() and not shows_time:
        return str(moment.date())
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")


def duration(days: float) -> str:
    minutes, seconds = divmod(round(abs(days) * 86_400), 60)
    return f"{'-' if days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def unwrapped(days: float, from_1904: bool) -> str:
    """The whole of what a sheet shows only as a time of day."""
    return written(from_serial(days, from_1904)) if days > LONGEST_DURATION else duration(days)
