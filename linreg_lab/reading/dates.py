"""A column of text as dates, each given as a number of years: 2 July 2014 is 2014.5."""

import calendar
import datetime
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.arrays import Floats, Ints
from linreg_lab.reading.cells import is_numeric_gap
from linreg_lab.reading.numbers import SHARE_PARSED

_TIME = r"(T\d\d:?\d\d.*|,? \d\d?:\d\d.*)$"
_SHAPE = r"\d{8}|(\d{1,4}|[A-Za-z]{3,9})-(\d{1,4}|[A-Za-z]{3,9})(-\d{1,4})?"
_CERTAIN = (
    *("%Y-%m-%d", "%Y%m%d", "%Y-%m", "%m-%Y"),
    *("%d-%b-%Y", "%d-%B-%Y", "%d-%b-%y", "%b-%d-%Y", "%B-%d-%Y", "%b-%Y", "%B-%Y"),
    *("%d-%B-%y", "%b-%y", "%B-%y"),
)
# A period counts as its first day. Each is its year and its number, in either order.
_QUARTER = r"(?:q|qtr|quarter|t|k|第)-?(?P<n>[1-4])(?:-?季度)?"
_PERIODS = {
    3: (rf"(?P<year>\d{{4}})-?{_QUARTER}", rf"{_QUARTER}-?'?(?P<year>\d{{4}}|\d\d)",
        r"(?P<n>[1-4])(?:st|nd|rd|th)?-?(?:q|qtr|quarter|t)-?'?(?P<year>\d{4}|\d\d)"),
    1: (r"(?P<year>(?:19|20)\d\d)-?m?(?P<n>0[1-9]|1[0-2])", r"(?P<year>\d{4})-?m(?P<n>[1-9])"),
}  # fmt: skip
_DIGIT = re.compile(r"\d")
_FIELDS = {
    "Y": r"\d{4}",
    "y": r"\d\d",
    "b": "[A-Za-z]{3}",
    "B": "[A-Za-z]+",
}  # or else 1 or 2 digits
_SERIAL = r"[1-7]\d{4}(\.\d+)?"  # days since the end of 1899, as a spreadsheet stores a date
_DIGITS = r"^(19|20)[0-9]{2}(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])?$"
_ORDERS = {"day-first": ("%d-%m-%Y", "%d-%m-%y"), "month-first": ("%m-%d-%Y", "%m-%d-%y")}


def readings(cells: np.ndarray, counts: Ints, told: str | None = None) -> dict[str, Floats]:
    """The years of each distinct cell, under every order of day and month that fits best.

    Empty when these are not dates; two entries when nothing tells the orders apart. `told` is
    a date type that the user chose.
    """
    if not (told or any(map(_DIGIT.search, cells))):
        return {}
    text = pd.Series(cells, dtype="str").str.replace(_TIME, "", regex=True)
    text = _serials_as_dates(text) if told else text
    text = _periods_as_months(text.str.replace(r"[-/.,_ 年月日]+", "-", regex=True).str.strip("-"))
    is_shaped = text.str.fullmatch(_SHAPE).to_numpy()
    if not (told or is_shaped.any()):
        return {}
    certain = _years(text, _CERTAIN)
    found = {order: np.fmax(certain, _years(text, formats)) for order, formats in _ORDERS.items()}
    rows = {order: int(counts[~np.isnan(years)].sum()) for order, years in found.items()}
    filled = counts[[not is_numeric_gap(cell) for cell in cells]].sum()
    if not told and max(rows.values()) < max(SHARE_PARSED * filled, 1):
        return {}
    if np.array_equal(found["day-first"], found["month-first"], equal_nan=True):
        return {"date": found["day-first"]}
    if told in found:
        return {told: found[told]}
    best = [order for order in found if rows[order] == max(rows.values())]
    if len(best) == 2 and any("." in cell[:3] for cell in cells):
        best = ["day-first"]  # no country writes month.day.year
    return {order: found[order] for order in best}


def are_digits_of_dates(cells: pa.ChunkedArray) -> bool:
    """Whether plain numbers are all like 202103 or 20210315, and of several years and months.

    The postcodes of one town may look so too, but they begin alike.
    """
    if not pc.all(pc.match_substring_regex(cells[:20], _DIGITS)).as_py():
        return False
    years, months = (pc.utf8_slice_codeunits(cells, *span) for span in ((0, 4), (4, 6)))
    is_varied = len(years.unique()) > 1 or len(cells[0].as_py()) == 8
    is_varied = is_varied and len(months.unique()) > 2
    return is_varied and bool(pc.all(pc.match_substring_regex(cells, _DIGITS)).as_py())


def _serials_as_dates(text: "pd.Series[str]") -> "pd.Series[str]":
    serials = text[text.str.fullmatch(_SERIAL)].astype(float)
    days = pd.to_datetime(serials, unit="D", origin="1899-12-30").dt.strftime("%Y-%m-%d")
    return days.reindex(text.index).fillna(text).astype("str")


def _periods_as_months(text: "pd.Series[str]") -> "pd.Series[str]":
    """Write 2019Q3, Q3-19 and 201907 as Jul-2019 or Jul-19."""
    for months, patterns in _PERIODS.items():
        for pattern in patterns:
            is_period = text.str.fullmatch(pattern, case=False)
            if is_period.any():
                found = text[is_period].str.lower().str.extract(f"^{pattern}$")
                first = (found["n"].astype(int) - 1) * months + 1
                name = first.map(lambda month: calendar.month_abbr[month])
                text = text.mask(is_period, name + "-" + found["year"])
    return text


def _years(text: "pd.Series[str]", formats: tuple[str, ...]) -> Floats:
    years, latest = np.full(len(text), np.nan), datetime.date.today().year + 1
    has_words = text.str.contains("[A-Za-z]{3}").any()
    for layout in (each for each in formats if has_words or "%b" not in each.lower()):
        shape = re.sub("%(.)", lambda field: _FIELDS.get(field[1], r"\d\d?"), layout)
        unread = np.isnan(years) & text.str.fullmatch(shape).to_numpy()  # failing to parse is slow
        if not unread.any():
            continue
        days = pd.DatetimeIndex(pd.to_datetime(text[unread], format=layout, errors="coerce"))
        year = days.year.to_numpy()
        if "%y" in layout:  # the latest such year up to the next one: no house is built in 2055
            year = latest - (latest - year) % 100
        years[unread] = year + (days.day_of_year - 1) / (365 + days.is_leap_year)
    return years
