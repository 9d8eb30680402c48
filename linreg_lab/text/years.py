"""Dates to and from the numbers that a model sees: 2 July 2014 is 2014.5."""

import calendar
import datetime
import re

from linreg_core import DataError


def year_of(date: datetime.date) -> float:
    return date.year + (date.timetuple().tm_yday - 1) / (365 + calendar.isleap(date.year))


def date_of(year: float) -> datetime.date:
    first = datetime.date(int(min(max(year, 1), 9998)), 1, 1)
    return first + datetime.timedelta(round(year % 1 * (365 + calendar.isleap(first.year))))


def span_of(text: str) -> tuple[float, float]:
    """The first and the last day of 2014, of 2014-07 or of 2014-07-02."""
    found = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text.strip())
    given = [int(part) for part in found.groups() if part] if found else [0]
    try:
        first = datetime.date(*[*given, 1, 1][:3])
    except ValueError:
        raise DataError("“{text}” is not a date such as 2014-07-02.", text=text[:40]) from None
    year, month = [*given, 12][:2]
    day = given[2] if len(given) == 3 else calendar.monthrange(year, month)[1]
    return year_of(first), year_of(datetime.date(year, month, day))
