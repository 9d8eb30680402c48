"""Which houses a model is about. A filter is parsed, never evaluated."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_core import DataError
from linreg_core.arrays import Mask
from linreg_lab.reading.categories import level_finder
from linreg_lab.reading.columns import Column
from linreg_lab.reading.entries import figure
from linreg_lab.text.formats import shortest
from linreg_lab.text.years import span_of

_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}

COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
SIGNS = ("<=", ">=", "!=", "<", ">", "=")


@dataclass(frozen=True)
class Filter:
    """Several `=` on one column keep any of those values; all other filters must hold together."""

    column: str
    sign: str
    value: str

    @classmethod
    def bound(cls, column: str, sign: str, value: float) -> "Filter":
        return cls(column, sign, shortest(value))

    @classmethod
    def between(cls, column: str, sign: str, low: float, high: float) -> "Filter":
        """Make a filter with the roundest value strictly between two cells, so that it gives
        neither away.
        """
        middle = math.sqrt(low * high) if low > 0 else low + min((high - low) / 2, 1 - low)
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
        return cls.bound(
            column, sign, next((each for each in rounded if low < each < high), middle)
        )

    def matches(self, column: Column) -> Mask:
        """A gap is outside every range."""
        if column.kind == "category":
            return np.asarray(self.levels(column)[column.values.astype(int)])
        first, last = span_of(self.value) if column.kind == "date" else (figure(self.value),) * 2
        if compare := COMPARISONS.get(self.sign):
            return np.asarray(compare(column.values, first if self.sign in ("<", ">=") else last))
        return np.asarray((first <= column.values) & (column.values <= last))

    def levels(self, column: Column) -> Mask:
        """Find the levels of a category that the filter names."""
        if self.sign in COMPARISONS:
            raise DataError(
                "“{name}” is a category, so it is filtered with = or !=.", name=column.name
            )
        return np.asarray(np.arange(len(column.levels)) == level_finder(column.levels)(self.value))


def passing(filters: Iterable[Filter], column: Column) -> Mask:
    """The rows that pass these filters, which are all on this column."""
    passes, any_of = np.ones(len(column.values), dtype=bool), []
    for each in filters:
        if each.sign == "=":
            any_of.append(each.matches(column))
        else:
            passes &= ~each.matches(column) if each.sign == "!=" else each.matches(column)
    return passes & np.any(any_of, axis=0) if any_of else passes


def by_column(filters: Iterable[Filter]) -> dict[str, list[Filter]]:
    grouped: dict[str, list[Filter]] = {}
    for each in filters:
        grouped.setdefault(each.column, []).append(each)
    return grouped


def rule(filters: Sequence[Filter]) -> str:
    return ", ".join(f"{_SIGNS.get(each.sign, each.sign)} {each.value}" for each in filters)
