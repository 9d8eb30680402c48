"""Which column to predict, and in which currency."""

import numpy as np

from linreg_app.i18n import quoted
from linreg_app.model import names
from linreg_app.model.filters import Filter
from linreg_app.reading.cells import is_currency_name
from linreg_app.reading.columns import Column
from linreg_app.reading.table import Table
from linreg_core import DataError


def choose_target(table: Table, but_not: tuple[str, ...] = ()) -> tuple[str, bool]:
    """The column, and whether it is only a guess."""
    columns = [table.glance(name) for name in table.names if name not in but_not]
    named = {
        column.name: (rank, column.kind != "number")
        for column in columns
        if (rank := names.plainness(column.name)) and _may_be_a_price(column)
    }
    best = min(named, key=named.__getitem__, default=None)
    if best and not names.is_vague(best):
        converted = (n for n in named if names.has_currency(n) and not names.is_per_unit(n))
        is_mixed = currency_column(table) and not names.has_currency(best)
        return min(converted if is_mixed else (), key=named.__getitem__, default=best), False
    numeric = [column for column in columns if column.kind == "number" and column.extent]
    if money := [column for column in numeric if column.is_money]:
        return min(money, key=lambda column: "/" in column.unit).name, False
    if best:
        return best, True
    if not numeric:
        raise DataError(
            "No column holds numbers, so there is nothing to predict. The columns are {names}.",
            names=quoted(table.names),
        )
    return numeric[-1].name, True


def _may_be_a_price(column: Column) -> bool:
    """A price that cannot be read is an error to report; `Price qualifier` is no price."""
    if column.kind == "number":
        return True
    has_digits = sum(any(map(str.isdigit, level)) for level in column.levels[:100])
    is_plain = len(names.words(column.name)) == 1 or has_digits * 2 > len(column.levels[:100])
    return names.is_price(column.name) and not names.is_label(column.name) and is_plain


def currency_column(table: Table) -> Column | None:
    """One that says which of several currencies each price is in."""
    for column in (table.glance(name) for name in table.names if table.kind(name) == "category"):
        levels = list(filter(None, column.levels))
        if len(levels) > 1 and all(map(is_currency_name, levels)):
            return column
    return None


def one_currency(table: Table, target: Column) -> Filter | None:
    """It keeps the prices in the commonest currency, unless the target has one of its own."""
    if target.is_money or names.has_currency(target.name) or not (found := currency_column(table)):
        return None
    counts = np.bincount(found.values[~found.is_gap].astype(int))
    is_priced = names.plainness(target.name) is not None
    return Filter(found.name, "=", found.levels[counts.argmax()]) if is_priced else None
