"""A column of text as dates, each given as a number of years: 2 July 2014 is 2014.5."""

import datetime

import numpy as np
import pandas as pd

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
_ORDERS = {"day-first": ("%d-%m-%Y", "%d-%m-%y"), "month-first": ("%m-%d-%Y", "%m-%d-%y")}


def readings(cells: np.ndarray, counts: Ints, told: str | None = None) -> dict[str, Floats]:
    """The years of each distinct cell, under every order of day and month that fits best.

    Empty when these are not dates; two entries when nothing tells the orders apart. `told` is
    a date type that the user chose.
    """
    text = pd.Series(cells, dtype="str").str.replace(_TIME, "", regex=True)
    text = text.str.replace(r"[-/., 年月日]+", "-", regex=True).str.strip("-")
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


def _years(text: "pd.Series[str]", formats: tuple[str, ...]) -> Floats:
    years, latest = np.full(len(text), np.nan), datetime.date.today().year + 1
    has_words = text.str.contains("[A-Za-z]{3}").any()
    for layout in (each for each in formats if has_words or "%b" not in each.lower()):
        if not (unread := np.isnan(years)).any():
            break
        days = pd.DatetimeIndex(pd.to_datetime(text[unread], format=layout, errors="coerce"))
        year = days.year.to_numpy()
        if "%y" in layout:  # the latest such year up to the next one: no house is built in 2055
            year = latest - (latest - year) % 100
        years[unread] = year + (days.day_of_year - 1) / (365 + days.is_leap_year)
    return years
