"""Which column to predict, and which others would give it away."""

from itertools import combinations

import numpy as np

from linreg_app.i18n import Message, quoted
from linreg_app.model import names
from linreg_app.reading.columns import Column
from linreg_app.reading.table import Table
from linreg_core import DataError
from linreg_core.arrays import Floats, Ints

OTHER_PRICE = Message("another price of the same house")
TOTAL = Message("a total that contains the target")
FROM_TARGET = Message("made from the target")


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
        return best, False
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


def named_leak(column: Column, target: Column) -> Message | None:
    is_priced = names.is_price(target.name) or target.is_money
    if names.is_unit_price(column.name) or (column.is_money and "/" in column.unit):
        return FROM_TARGET if is_priced or names.mentions(column.name, target.name) else None
    if is_priced and names.is_price(column.name):
        return OTHER_PRICE if column.kind == "number" else FROM_TARGET
    return FROM_TARGET if names.mentions(column.name, target.name) else None


def leaks(
    columns: list[Column], target: Column, rows: Ints, is_homework: bool
) -> dict[str, Message]:
    """Numbers that follow the target as only money made from it does.

    In homework the target may be an exact line in a feature, so there it takes a sign of money.
    """
    rows = rows[target.values[rows] > 0][:: 1 + len(rows) // 3_000]
    logs: dict[str, Floats] = {}
    found: dict[str, Message] = {}
    with np.errstate(all="ignore"):
        y = np.log(target.values[rows])
        for column in (column for column in columns if column.kind == "number"):
            x = np.log(column.values[rows])
            if (known := np.isfinite(x)).sum() < max(len(rows) / 5, 6) or not np.ptp(y[known]):
                continue
            is_money = column.is_money or names.is_money(column.name)
            if why := _leak(x[known], y[known], is_money, is_homework):
                found[column.name] = why
            elif known.mean() > 0.9:
                logs[column.name] = x
        # A price per unit: its product with another column is the target.
        for pair in combinations(list(logs)[:40], 2) if not is_homework else ():
            rest = y - logs[pair[0]] - logs[pair[1]]
            if np.nanstd(rest[:500]) < 0.01 * y.std():
                found[max(pair, key=lambda name: len(np.unique(logs[name])))] = FROM_TARGET
    return found


def _leak(x: Floats, y: Floats, is_money: bool, is_homework: bool) -> Message | None:
    """Both are logarithms."""
    lowest, low, usual, high = np.quantile(x - y, [0.02, 0.25, 0.5, 0.75])
    scatter = (high - low) / (np.subtract(*np.quantile(y, [0.75, 0.25])) or np.ptp(y))
    if -1e-3 <= lowest < np.log(1.1) and 0 < usual < np.log(2) and scatter < 0.5:
        return TOTAL if is_money or len(y) >= 30 else None
    if is_homework and not is_money:
        return None
    if abs(usual) < np.log(1.5) and scatter < (0.5 if is_money else 0.15):
        return OTHER_PRICE
    return FROM_TARGET if scatter < (0.15 if is_money else 0.003) else None
