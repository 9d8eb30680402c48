"""Rows of totals, subtotals or averages, which would wreck a fit."""

import re

import numpy as np

from linreg_app.reading.cells import normalise
from linreg_app.reading.table import Column
from linreg_core.arrays import Floats

_TOTAL = (
    r"(grand |sub-?)?totals?|sum|summe|gesamt(summe)?|insgesamt|totale|totaal|somme|suma|razem|"
    r"итого|всего|合计|总计|合計|總計|小计|总和|합계"
)
_STATISTIC = (
    r"average|avg|mean|median|min(imum)?|max(imum)?|count|std|stdev|durchschnitt|mittelwert|"
    r"moyenne|promedio|média|średnia|среднее|平均值?|均值"
)
_IS_TOTAL = re.compile(rf"({_TOTAL})\W*(\(.*\))?", re.IGNORECASE).fullmatch
_SAYS_TOTAL = re.compile(rf"\b({_TOTAL})\b|[合总小]计", re.IGNORECASE).search
_SAYS_SUMMARY = re.compile(rf"({_TOTAL}|{_STATISTIC})\b", re.IGNORECASE).match
FOOT_ROWS = 10


def rows_of_totals(columns: list[Column]) -> list[int]:
    m = len(columns[0].values)
    numbers = [column.values for column in columns if column.kind == "number"]
    with np.errstate(all="ignore"):
        found = _subtotals(columns, numbers)
        if m > 2 and (_is_labelled(columns, 0, []) or _is_sum(numbers, 0, slice(1, None))):
            found.add(0)
        if found:
            numbers = [np.where(np.isin(np.arange(m), list(found)), np.nan, v) for v in numbers]
        for row in range(max(m - FOOT_ROWS, 2), m):
            if (
                row in found
                or _is_labelled(columns, row, numbers)
                or _is_sum(numbers, row, slice(row))
            ):
                # What stands below the first summary, and is labelled as one, is one too.
                below = range(row + 1, m)
                found |= {
                    row,
                    *(r for r in below if _labels(columns, r)),
                }
    return sorted(found)


def _labels(columns: list[Column], row: int) -> dict[Column, str]:
    """Words for a summary that this row alone has. "Average" may be many houses' condition."""
    return {
        column: text
        for column in columns
        if column.cells is not None
        and _SAYS_SUMMARY(text := normalise(column.text(row)).strip())
        and (column.cells.codes == column.cells.codes[row]).sum() == 1
    }


def _is_labelled(columns: list[Column], row: int, numbers: list[Floats]) -> bool:
    """A leading "Total" is enough. Other labels must stand among numbers, or by a true figure."""

    def is_figure(values: Floats) -> bool:
        above = values[:row][~np.isnan(values[:row])]
        figures = [above.sum(), above.mean()] if len(above) and np.ptp(above) else []
        return bool(np.isclose(values[row], figures, rtol=1e-4).any())

    labels = _labels(columns, row)
    leading = [column for column in columns if column.text(row).strip()][:2] if labels else []
    return any(
        (_IS_TOTAL(text) and column in leading)
        or column.kind == "number"
        or any(map(is_figure, numbers))
        for column, text in labels.items()
    )


def _adds_up(values: Floats, row: int, parts: slice, fewest: int) -> bool:
    if np.isnan(total := values[parts].sum()):
        total = np.nansum(values[parts])  # which copies the column
    is_equal = abs(values[row] - total) <= 1e-6 * abs(total)
    return bool(is_equal and np.count_nonzero(values[parts] > 0) >= fewest)


def _is_sum(numbers: list[Floats], row: int, parts: slice) -> bool:
    """Without a label, two numbers in the row, or its only one, must be their column's sum."""
    filled = [values for values in numbers if not np.isnan(values[row])]
    largest = (values for values in filled if not values[row] < np.fmax.reduce(values[parts][:50]))
    return (
        sum(_adds_up(values, row, parts, fewest=5) for values in largest) >= min(len(filled), 2) > 0
    )


def _subtotals(columns: list[Column], numbers: list[Floats]) -> set[int]:
    """Rows such as "Leeds total" that add up the rows since the last such row."""
    labelled: set[int] = set()
    for column in columns[:3]:
        if column.cells is not None:
            cells = column.cells.categories.to_numpy()
            words = np.unique(
                column.cells.codes[np.isnan(column.values) | (column.kind == "category")]
            )
            codes = [code for code in words.tolist() if _SAYS_TOTAL(cells[code])]
            labelled.update(np.flatnonzero(np.isin(column.cells.codes, codes)).tolist())
    found, first = set(), 0
    for row in sorted(labelled):
        sums = sum(_adds_up(values, row, slice(first, row), fewest=1) for values in numbers)
        if sums * 2 > sum(not np.isnan(values[row]) for values in numbers):
            found.add(row)
            first = row + 1
    return found
