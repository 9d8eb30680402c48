"""Which houses a model is about. A filter is parsed, never evaluated."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from linreg_app.formats import shortest
from linreg_app.model.variables import BLANK
from linreg_app.reading.categories import level_key
from linreg_app.reading.columns import Column
from linreg_app.reading.dates import year_of
from linreg_core import DataError
from linreg_core.arrays import Mask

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

    def matches(self, column: Column) -> Mask:
        """A gap is outside every range."""
        if column.kind != "category":
            compare = COMPARISONS.get(self.sign, operator.eq)
            return np.asarray(compare(column.values, self._number(column)))
        if self.sign in COMPARISONS:
            raise DataError(
                "“{name}” is a category, so it is filtered with = or !=.", name=column.name
            )
        wanted = level_key(self.value) or BLANK
        is_wanted = np.array([(level_key(level) or BLANK) == wanted for level in column.levels])
        return np.asarray(is_wanted[column.values.astype(int)])

    def _number(self, column: Column) -> float:
        try:
            return float(self.value)
        except ValueError:
            if column.kind == "date" and (year := year_of(self.value)) is not None:
                return year
        raise DataError(
            "The filter on “{name}” needs a number, not “{text}”.",
            name=column.name,
            text=self.value,
        )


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
