"""Rows of totals, subtotals or averages, which would wreck a fit."""

import re

import numpy as np
import pyarrow.compute as pc

from linreg_core.arrays import Floats
from linreg_lab.reading.cells import normalise
from linreg_lab.reading.table import Table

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


def rows_of_totals(table: Table) -> list[int]:
    m = len(table)
    names = [name for name in table.names if table.kind(name) == "number"]
    numbers = [column.values for column in table.columns(names)]
    with np.errstate(all="ignore"):
        found = _subtotals(table, numbers)
        if m > 2 and (_is_labelled(table, 0, []) or _is_sum(numbers, 0, slice(1, None))):
            found.add(0)
        if found:
            numbers = [np.where(np.isin(np.arange(m), list(found)), np.nan, v) for v in numbers]
        for row in range(max(m - FOOT_ROWS, 2), m):
            is_summary = _is_labelled(table, row, numbers) or _is_sum(numbers, row, slice(row))
            if is_summary or row in found:
                # What stands below the first summary, and is labelled as one, is one too.
                found |= {row, *(r for r in range(row + 1, m) if _labels(table, r))}
    return sorted(found)


def _labels(table: Table, row: int) -> dict[str, str]:
    """Words for a summary that this row alone has. "Average" may be many houses' condition."""
    return {
        name: label
        for name, text in table.texts.items()
        if _SAYS_SUMMARY(label := normalise(text.cells[row].as_py()).strip())
        and pc.sum(pc.equal(text.cells, text.cells[row])).as_py() == 1
    }


def _is_labelled(table: Table, row: int, numbers: list[Floats]) -> bool:
    """A leading "Total" is enough. Other labels must stand among numbers, or by a true figure."""

    def is_figure(values: Floats, label: str) -> bool:
        above = values[:row][~np.isnan(values[:row])]
        is_chance = values[row] in range(100) and not _IS_TOTAL(label)  # 3 rooms, on average
        figures = [above.sum(), above.mean()] if len(above) and np.ptp(above) else []
        return not is_chance and bool(np.isclose(values[row], figures, rtol=1e-4).any())

    labels = _labels(table, row)
    filled = (name for name, text in table.texts.items() if text.cells[row].as_py().strip())
    leading = list(filled)[:2] if labels else []
    return any(
        (_IS_TOTAL(label) and name in leading)
        or table.kind(name) == "number"
        or any(is_figure(values, label) for values in numbers)
        for name, label in labels.items()
    )


def _is_sum(numbers: list[Floats], row: int, parts: slice) -> bool:
    """Say whether a row is a total.

    Without a label, two numbers in the row, or its only one, must be their column's sum.
    """
    filled = [(values[row], values[parts]) for values in numbers if not np.isnan(values[row])]
    sums = sum(
        np.isclose(own, np.nansum(rest), rtol=1e-6, atol=0) and np.count_nonzero(rest > 0) >= 5
        for own, rest in filled
        if not own < np.fmax.reduce(rest[:5_000])
    )
    return bool(sums >= min(len(filled), 2) > 0)


def _subtotals(table: Table, numbers: list[Floats]) -> set[int]:
    """Rows such as "Leeds total" that add up the rows since the last such row."""
    leading = [text.cells for text in table.texts.values()][:3]
    # Once the running sums pass these, no later row can be theirs.
    most = np.array([np.fmax.reduce(v) if np.fmin.reduce(v) >= 0 else np.nan for v in numbers])
    found: set[int] = set()
    first, stretch = 0, 16
    while numbers:  # in stretches that double, so that few rows are looked at twice
        own = np.array([values[first : first + stretch] for values in numbers]).T
        sums = np.nancumsum(own, axis=0) - np.nan_to_num(own)
        adds_up = (np.abs(own - sums) <= 1e-6 * sums) & (sums > 0)
        hits = first + np.flatnonzero(adds_up.sum(axis=1) * 2 > (~np.isnan(own)).sum(axis=1))
        labelled = (r for r in hits.tolist() if any(_SAYS_TOTAL(c[r].as_py()) for c in leading))
        if row := next(labelled, None):
            found.add(row)
            first, stretch = row + 1, 16
        elif len(own) < stretch or ((sums[-1] > most).any() and not (sums[-1] < most).any()):
            break
        else:
            stretch *= 2
    return found
