"""Leakage: columns that are made from the target, and so would not be known of a new house."""

import numpy as np

from linreg_app.i18n import Message
from linreg_app.model import names
from linreg_app.reading.columns import Column
from linreg_app.reading.units import factor, is_periodic
from linreg_core.arrays import Floats, Ints
from linreg_core.robust import least_absolute

OTHER_PRICE = Message("another price of the same house")
TOTAL = Message("a total that contains the target")
FROM_TARGET = Message("made from the target")

MOST_ROWS, MOST_PAIRED, MOST_PRICES = 600, 40, 3
# A column is computed from others if they give it back in this share of the rows, to its last digit
# or to 1%. Any cell may be mistyped, so no test asks for all the rows.
MOST = 0.75
LEAST_TOLERANCE, MOST_TOLERANCE = 0.01, 0.05
# The scatter of a column's ratio to the target, as a share of the target's own scatter
LOOSE, CLOSE, EXACT = 0.5, 0.15, 0.003


def named_leak(column: Column, target: Column) -> Message | None:
    is_priced = names.is_price(target.name) or target.is_money
    mentions_target = names.mentions(column.name, target.name) and not _is_size(column)
    is_per_unit = column.is_money and "/" in column.unit and not is_periodic(column.unit)
    if names.is_unit_price(column.name) or is_per_unit:
        return FROM_TARGET if is_priced or mentions_target else None
    if is_priced and names.is_price(column.name):
        return OTHER_PRICE if column.kind == "number" else FROM_TARGET
    return FROM_TARGET if mentions_target else None


def leaks(
    columns: list[Column], target: Column, prices: list[Column], rows: Ints, is_homework: bool
) -> dict[str, Message]:
    """`prices` are the house's other ones, from which a column may be made too.

    Homework may be an exact line in a feature, so there a leak must also look like money.
    """
    rows = rows[target.values[rows] > 0]
    rows = rows[:: 1 + len(rows) // MOST_ROWS]
    found = {}
    numbers = [
        column
        for column in columns
        if column.kind == "number" and (column.values[rows] > 0).sum() >= max(len(rows) / 5, 6)
    ]
    with np.errstate(all="ignore"):
        for column in (column for column in numbers if not _is_size(column)):
            known = rows[column.values[rows] > 0]
            others = [other for other in numbers[:MOST_PAIRED] if other is not column]
            if why := _follows(column, target, others, known, is_homework):
                found[column.name] = why
        paired = [] if is_homework else [c for c in numbers if c.name not in found][:MOST_PAIRED]
        for price in [target, *prices[:MOST_PRICES]] if paired else ():
            factors = [*paired, *(prices[:MOST_PRICES] if price is target else ())]
            found |= dict.fromkeys(
                _rates(factors, len(paired), price.values[rows], rows), FROM_TARGET
            )
    return found


def _is_size(column: Column) -> bool:
    return not column.is_money and bool(names.is_size(column.name) or factor(column.unit, "m2"))


def _spread(values: Floats) -> Floats:
    return np.asarray(np.subtract(*np.nanquantile(values, [0.75, 0.25], axis=-1)))


def _follows(
    column: Column, target: Column, others: list[Column], rows: Ints, is_homework: bool
) -> Message | None:
    """Whether it follows the target as only money made from it does."""
    x, y = column.values[rows], target.values[rows]
    is_money = column.is_money or names.is_money(column.name)
    lowest, low, usual = np.quantile(ratios := np.log(x / y), [0.02, 0.1, 0.5])
    scatter = _spread(ratios) / (_spread(np.log(y)) or np.ptp(np.log(y)))
    if lowest >= -1e-3 and 0 < usual < np.log(2) and scatter < LOOSE and (is_money or len(y) >= 30):
        # What is added to a price may be next to nothing; a size is seldom just at the price.
        has_edge = low < usual / 3 or (scatter < CLOSE and lowest < np.log(1.1))
        if is_money or has_edge or _is_sum(x - y, [other.values[rows] for other in others]):
            return TOTAL
    if is_homework and not is_money:
        return None
    if abs(usual) < np.log(1.5) and scatter < (LOOSE if is_money else CLOSE):
        return OTHER_PRICE
    return FROM_TARGET if scatter < (CLOSE if is_money else EXACT) else None


def _is_sum(excess: Floats, others: list[Floats]) -> bool:
    if not 0 < len(others) < len(excess) / 4:
        return False
    X = np.nan_to_num(np.column_stack(others))
    errors = least_absolute(X, excess).predict(X) - excess
    return bool(np.mean(np.abs(errors) <= LEAST_TOLERANCE * excess) > MOST)


def _rates(columns: list[Column], count: int, y: Floats, rows: Ints) -> list[str]:
    """Those of the first `count` that `y` over another column gives back, as a price per area."""
    values = np.array([column.values[rows] for column in columns]).reshape(len(columns), len(rows))
    logs = np.log(np.where(values > 0, values, np.nan))
    rounding = np.array([_last_digit(each) / 2 / each for each in values])
    found, y = [], np.where(y > 0, y, np.nan)
    for j, k in _proportional_pairs(logs, np.log(y)):
        rest = np.log(y) - logs[j] - logs[k]
        misses = np.abs(rest - np.nanmedian(rest))[known := ~np.isnan(rest)]
        shares = {
            i: np.mean(misses <= rounding[i, known].clip(LEAST_TOLERANCE, MOST_TOLERANCE))
            for i in (j, k)
        }
        if max(shares.values()) > MOST and j < count:
            # The rate is what was rounded: the coarser if it shows, and otherwise the finer.
            def is_rate(i: int, shares: dict[int, float] = shares) -> tuple[bool, float, float]:
                return not _is_size(columns[i]), round(shares[i], 1), -np.nanmedian(rounding[i])

            found.append(columns[max(j, k, key=is_rate) if k < count else j].name)
    return found


def _proportional_pairs(logs: Floats, y: Floats) -> list[tuple[int, int]]:
    """Those whose product follows the target far more closely than either does by itself."""
    pairs = []
    for j in range(len(logs) - 1):
        rests = np.sort(np.vstack([y - logs[j], y - logs[j] - logs[j + 1 :], y - logs[j + 1 :]]))
        known = np.count_nonzero(~np.isnan(rests), axis=1)
        quartiles = np.take_along_axis(rests, np.column_stack([known // 4, 3 * known // 4]), 1)
        own, together, theirs = np.split(np.diff(quartiles).ravel(), [1, len(logs) - j])
        close = (together < np.minimum(own, theirs) / 3) & (known[1 : len(logs) - j] >= 12)
        pairs += [(j, j + 1 + int(k)) for k in np.flatnonzero(close)]
    return pairs


def _last_digit(values: Floats) -> float:
    """The power of ten to which they are rounded."""
    known = values[~np.isnan(values)]
    steps = (10.0**power for power in range(3, -4, -1))
    return next(
        (s for s in steps if np.mean(abs(known / s - (known / s).round()) < 1e-6) > MOST), 0
    )
