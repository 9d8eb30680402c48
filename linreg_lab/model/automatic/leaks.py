"""Leakage: columns that are made from the target, and so would not be known of a new house."""

from collections.abc import Iterator

import numpy as np

from linreg_core.arrays import Floats, Ints
from linreg_core.robust import least_absolute
from linreg_lab.model.columns import names
from linreg_lab.reading.columns import Column
from linreg_lab.reading.units import factor, is_periodic
from linreg_lab.text.i18n import Message

OTHER_PRICE = Message("another price of the same house")
TOTAL = Message("a total that contains the target")
FROM_TARGET = Message("made from the target")
REASONS = (OTHER_PRICE, TOTAL, FROM_TARGET)

FEWEST_KNOWN = 6
MOST_ROWS, MOST_PAIRED, MOST_PRICES = 300, 40, 3
# A column is computed from others if they give it back in this share of the rows, to its last digit
# or to 1%. Any cell may be mistyped, so no test asks for all the rows.
MOST = 0.75
SOME, SPIKE = 0.2, 4  # or in this share, if they lie so many times as densely as the near misses
LEAST_TOLERANCE, MOST_TOLERANCE = 0.01, 0.05
# The scatter of a column's ratio to the target, as a share of the target's own scatter. Another
# price stays within LOOSE if it is named as money, and otherwise within TIGHT; a fee within CLOSE.
LOOSE, CLOSE, TIGHT = 0.5, 0.15, 0.08
NEAR, MOST_TOTAL = np.log(1.5), np.log(2)  # usual ratios of another price, and of a total
MOST_RATES = 5  # of a tax that differs by district


def named_leak(column: Column, target: Column) -> Message | None:
    """Judge a column by its name. Both columns are of the same rows."""
    if names.is_index(column.name) or _is_a_flag(column, target):
        return None
    is_priced = names.is_price(target.name) or target.is_money
    mentions_target = names.mentions(column.name, target.name) and not _is_size(column)
    is_per_unit = column.is_money and "/" in column.unit and not is_periodic(column.unit)
    if names.is_unit_price(column.name) or is_per_unit:
        return FROM_TARGET if is_priced or mentions_target else None
    if is_priced and names.is_price(column.name):
        return OTHER_PRICE if column.kind == "number" else FROM_TARGET
    return FROM_TARGET if mentions_target else None


def _is_a_flag(column: Column, target: Column) -> bool:
    """Two values whose prices overlap, so that neither is a band of the price."""
    known = ~(column.is_gap | target.is_gap)
    values, prices = column.values[known], target.values[known]
    if len(np.unique(values)) != 2:
        return False
    one, other = (prices[(values == values[0]) == side] for side in (True, False))
    return bool(one.min() < other.max() and other.min() < one.max())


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
        if column.kind == "number"
        and (column.values[rows] > 0).sum() >= max(len(rows) / 5, FEWEST_KNOWN)
    ]
    with np.errstate(all="ignore"):
        for column in (column for column in numbers if not _is_size(column)):
            known = rows[column.values[rows] > 0]
            others = [other for other in numbers[:MOST_PAIRED] if other is not column]
            if why := _follows(column, target, others, known, is_homework):
                found[column.name] = why
        paired = [column for column in numbers if column.name not in found][:MOST_PAIRED]
        for price in (
            [target, *prices[:MOST_PRICES]] if paired and len(rows) >= 2 * FEWEST_KNOWN else ()
        ):
            others = prices[:MOST_PRICES] if price is target else []
            for rate, other in _rates(paired, others, price.values[rows], rows):
                if (not is_homework or _is_size(other)) and not names.is_index(rate.name):
                    found[rate.name] = FROM_TARGET
    return found


def _is_size(column: Column) -> bool:
    return not column.is_money and bool(names.is_size(column.name) or factor(column.unit, "m2"))


def _spread(values: Floats) -> Floats:
    """The interquartile range of each row's known values; NaN if they are too few."""
    ordered, known = np.sort(values), np.count_nonzero(~np.isnan(values), axis=-1, keepdims=True)
    low, high = (np.take_along_axis(ordered, known * k // 4, -1) for k in (1, 3))
    return np.where(known >= FEWEST_KNOWN, high - low, np.nan)[..., 0]


def _follows(
    column: Column, target: Column, others: list[Column], rows: Ints, is_homework: bool
) -> Message | None:
    """Whether it follows the target as only money made from it does."""
    x, y = column.values[rows], target.values[rows]
    is_money = column.is_money or names.is_money(column.name)
    ratios = np.log(x / y)
    lowest, usual = np.quantile(ratios, [0.02, 0.5])
    scatter = _spread(ratios) / (_spread(np.log(y)) or np.ptp(np.log(y)))
    if (
        lowest >= -1e-3
        and 0 < usual < MOST_TOTAL
        and scatter < LOOSE
        and (is_money or not is_homework)
    ):
        # What is added to a price may be next to nothing; a size is seldom just at the price.
        has_edge = lowest < 2 * LEAST_TOLERANCE and np.quantile(ratios, 0.1) < usual / 3
        if is_money or has_edge or _is_sum(x - y, [other.values[rows] for other in others]):
            return TOTAL
    if is_homework and not is_money:
        return None
    if abs(usual) < NEAR and scatter < (LOOSE if is_money else TIGHT):
        return OTHER_PRICE
    is_share = is_money and (scatter < CLOSE or _has_few_rates(ratios))
    return FROM_TARGET if is_share or _rises_with(x, y) else None


def _has_few_rates(ratios: Floats) -> bool:
    counts = np.sort(np.unique_counts((ratios / LEAST_TOLERANCE).round()).counts)
    return len(ratios) > 4 * MOST_RATES and bool(counts[-MOST_RATES:].sum() > MOST * len(ratios))


def _rises_with(x: Floats, y: Floats) -> bool:
    """Say whether a column rises from each house to the next dearer, as a logarithm, a commission
    or a banded duty does.
    """
    steps = np.diff(x[np.lexsort([x, y])])[np.diff(np.sort(y)) > 0]
    return bool(np.count_nonzero(steps > 0) >= 10 * (1 + np.count_nonzero(steps < 0)))


def _is_sum(excess: Floats, others: list[Floats]) -> bool:
    if not 0 < len(others) < len(excess) / 4:
        return False
    X = np.nan_to_num(np.column_stack(others))
    errors = least_absolute(X, excess).predict(X) - excess
    return bool(np.mean(np.abs(errors) <= LEAST_TOLERANCE * excess) > MOST)


def _rates(
    columns: list[Column], prices: list[Column], y: Floats, rows: Ints
) -> Iterator[tuple[Column, Column]]:
    """Find each column that is `y` over another, as a price per area is, or another over `y`, as a
    yield is.

    Give that other with it.
    """
    every = [*columns, *prices]
    values = np.array([column.values[rows] for column in every])
    logs, log_y = (np.log(np.where(each > 0, each, np.nan)) for each in (values, y))
    rounding = np.array([_last_digit(each) / 2 / each for each in values])
    for j, k, sign in _proportional_pairs(logs, log_y):
        rest = log_y - logs[j] - sign * logs[k]
        known = ~np.isnan(rest)
        misses = np.abs(rest[known] - _densest(rest)[0])
        # The rate is what was rounded: the coarser if that shows, and otherwise the finer.
        ranks = {}
        for i in (i for i in ((j, k) if sign > 0 else (k,)) if i < len(columns)):
            share = _exact_share(misses / rounding[i, known].clip(LEAST_TOLERANCE, MOST_TOLERANCE))
            ranks[i] = not _is_size(every[i]), round(share, 1), -np.nanmedian(rounding[i]), share
        if any(each[-1] for each in ranks.values()):
            rate = max(ranks, key=ranks.__getitem__)
            yield every[rate], every[j + k - rate]


def _exact_share(misses: Floats) -> float:
    """The share of the rows that miss by under 1, or 0 if chance could put so many there.

    It could not if they are most of the rows, or many times as dense as those just beside them.
    """
    exact, beside = np.count_nonzero(misses <= 1), np.count_nonzero((misses > 1) & (misses <= 3))
    is_spike = exact >= max(SOME * len(misses), 2 * FEWEST_KNOWN, SPIKE * beside / 2)
    return exact / len(misses) if is_spike or exact > MOST * len(misses) else 0.0


def _densest(values: Floats) -> tuple[Floats, Floats]:
    """The middle and the width of the shortest stretch that holds some of each row's values."""
    ordered, known = np.sort(values), np.count_nonzero(~np.isnan(values), axis=-1, keepdims=True)
    reach = np.maximum(SOME * known, np.minimum(2 * FEWEST_KNOWN, MOST * known)).astype(int)
    ends = np.arange(values.shape[-1]) + reach
    highs = np.take_along_axis(ordered, np.minimum(ends, values.shape[-1] - 1), -1)
    widths = np.where((ends < known) & (known >= FEWEST_KNOWN), highs - ordered, np.inf)
    best = widths.argmin(axis=-1, keepdims=True)
    low, width = (np.take_along_axis(each, best, -1)[..., 0] for each in (ordered, widths))
    return low + width / 2, width


def _proportional_pairs(logs: Floats, y: Floats) -> Iterator[tuple[int, int, int]]:
    """Find the pairs whose product (1) or ratio (−1) follows `y` far more closely than either by
    itself.
    """
    alone = np.minimum(_densest(y - logs)[1], _densest(y)[1])
    for j, rest in enumerate(y - logs):
        is_product = _densest(rest - logs[:j])[1] < np.minimum(alone[j], alone[:j]) / 3
        yield from ((j, int(k), 1) for k in np.flatnonzero(is_product))
        is_ratio = _densest(rest + logs)[1] < alone[j] / 3
        yield from ((j, int(k), -1) for k in np.flatnonzero(is_ratio))


def _last_digit(values: Floats) -> float:
    """The power of ten to which they are rounded."""
    known = values[~np.isnan(values)]
    steps = (10.0**power for power in range(3, -4, -1))
    return next(
        (s for s in steps if np.mean(abs(known / s - (known / s).round()) < 1e-6) > MOST), 0
    )
