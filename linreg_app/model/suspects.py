"""Cells that are probably not what they seem: placeholders, token prices and typing errors."""

import re
from dataclasses import dataclass, field

import numpy as np

from linreg_app.model.evidence import correlation
from linreg_app.model.filters import Filter
from linreg_app.reading.columns import Column
from linreg_core.arrays import Floats, Ints, Mask

FEWEST_ROWS = 15
MOST_FITTED = 4_000
MOST_EXTREMES = 1_000  # of a large table, the dearest and the cheapest are checked too
MOST_LINES = 200
TOKEN = 50  # times less than the median price
WILD, GIVEAWAY = 5, 10  # times more, and times less, than the house could cost


@dataclass(frozen=True)
class Suspects:
    placeholders: dict[str, tuple[float, ...]] = field(default_factory=dict)  # by column
    tokens: Filter | None = None  # which keeps the real prices
    wild_lines: tuple[int, ...] = ()


def find_suspects(target: Column, columns: list[Column], lines: Ints, sample: Ints) -> Suspects:
    """`sample` has the rows to learn from."""
    if len(sample) < FEWEST_ROWS:
        return Suspects()
    numbers = [column for column in columns if column.kind == "number" and column.extent]
    found = {column.name: _placeholders(column, target, sample) for column in [target, *numbers]}
    placeholders = {name: values for name, values in found.items() if values}

    def known(column: Column, rows: Ints | slice) -> Floats:
        values = column.values[rows]
        return np.where(np.isin(values, found[column.name]), np.nan, values)

    prices = known(target, slice(None)) if found[target.name] else target.values
    usual = prices[sample][~np.isnan(prices[sample])]
    if np.mean(usual < 0) > 0.02 or np.count_nonzero(usual > 0) < max(FEWEST_ROWS, len(usual) / 2):
        return Suspects(placeholders)  # a profit, say, for which ratios mean nothing
    median, rows = float(np.median(usual[usual > 0])), sample
    if len(sample) < len(prices):
        order = np.argpartition(np.nan_to_num(prices, nan=median), [MOST_EXTREMES, -MOST_EXTREMES])
        rows = np.union1d(sample, np.append(order[:MOST_EXTREMES], order[-MOST_EXTREMES:]))
    rows = rows[~np.isnan(prices[rows])]
    y, is_cheap = prices[rows], prices[rows] < median / TOKEN
    fitted = np.isin(rows, sample[:: 1 + len(sample) // MOST_FITTED]) & ~is_cheap
    is_wild = _is_wild(y, [known(column, rows) for column in numbers], fitted, rows, columns)

    tokens = None
    if is_cheap.any() and is_wild[is_cheap].mean() > 0.9:
        tokens = Filter.bound(target.name, ">", float(prices[prices < median / TOKEN].max()))
        is_wild &= ~is_cheap
    worst = np.argsort(-np.abs(np.log(np.maximum(y[is_wild], 1e-300) / median)))[:MOST_LINES]
    return Suspects(placeholders, tokens, tuple(np.sort(lines[rows[is_wild][worst]]).tolist()))


def _placeholders(column: Column, target: Column, sample: Ints) -> tuple[float, ...]:
    """Values at either end of a column that stand apart from the rest, and mean "unknown"."""
    values, y = column.values[sample], target.values[sample]
    seen = values[~np.isnan(values)]
    ends = {*(column.extent or ()), *np.unique(seen)[:2].tolist(), *np.unique(seen)[-2:].tolist()}
    codes = {end for end in ends if re.fullmatch(r"-[19]|-?99+(\.9+)?", f"{end:.15g}")}
    if column is not target:  # a round 10,000 is a code only if a crowd has it
        round_ends = (end for end in ends if re.fullmatch("1000+", f"{end:.15g}"))
        codes |= {end for end in round_ends if np.count_nonzero(seen == end) > 5 + len(seen) / 20}
    is_rest = ~np.isnan(values) & ~np.isin(values, [*codes, 0.0])
    if len(rest := values[is_rest]) < FEWEST_ROWS / 2 or not np.ptp(rest):
        return ()
    low, high, found = float(rest.min()), float(rest.max()), []
    for code in codes:
        is_repeated = np.count_nonzero(column.values == code) > 1
        is_far_above = code > high + (high - low) * (1 if is_repeated else 4)
        is_far_below = (low >= 5 or code <= -9) if low >= 0 else code < low - 4 * (high - low)
        is_one_size = (
            code % 10 == 0 and len(np.unique(rest)) < 50
        )  # such as lots of 1,000 and 10,000
        if (is_far_above and not is_one_size) or (code < 0 and is_far_below):
            found.append(code)
    if column is target:
        return tuple(sorted(found))

    has_zeros, is_zero = bool((column.values == 0).any()), values == 0
    if has_zeros and is_zero.mean() < 0.5:
        is_off_scale = min(abs(low), abs(high)) > 5 * (high - low)  # year 0, latitude 0
        if is_off_scale or (low > 3 and _is_priced_as_usual(is_zero, is_rest, values, y)):
            found.append(0.0)
    return tuple(sorted([*found, *_freaks(column, values[is_rest], y[is_rest], found)]))


def _is_priced_as_usual(is_zero: Mask, is_rest: Mask, x: Floats, y: Floats) -> bool:
    """A house with no basement is cheaper for it; one with a floor area of 0 is not."""
    is_zero, is_rest = is_zero & (y > 0), is_rest & (y > 0)
    if (
        not is_zero.any()
        or is_rest.sum() < FEWEST_ROWS
        or correlation(x[is_rest], y[is_rest]) < 0.7
    ):
        return False
    slope, at_zero = np.polyfit(x[is_rest], y[is_rest], 1)
    return bool(np.median(y[is_zero]) > at_zero + 0.6 * slope * np.median(x[is_rest]))


def _freaks(column: Column, x: Floats, y: Floats, known: list[float]) -> list[float]:
    """A few values ten times any other's, at ordinary prices, that hide what the column says."""
    if len(x) < 30 or x.min() < 0 or not column.extent:
        return []
    ceiling = 10 * np.sort(x)[-max(4, len(x) // 200)]
    priced, is_freak = y > 0, x > ceiling
    if not (is_freak & priced).any() or (priced & ~is_freak).sum() < FEWEST_ROWS:
        return []
    usual = priced & ~is_freak
    if correlation(x[usual], y[usual]) < correlation(x[priced], y[priced]) + 0.1:
        return []
    if np.median(y[is_freak & priced]) > 2 * y[usual].max():
        return []  # mansions
    freaks = np.unique(column.values[column.values > ceiling])[-20:]
    return [value for value in freaks.tolist() if value not in known]


def _is_wild(
    y: Floats, numbers: list[Floats], fitted: Mask, rows: Ints, columns: list[Column]
) -> Mask:
    """Prices far from what both a straight and a logarithmic fit expect, so that mansions stay."""
    with np.errstate(all="ignore"):
        filled = [
            np.where(np.isnan(x), np.nanmedian(x), x) for x in numbers if not np.isnan(x).all()
        ]
        filled.sort(key=lambda x: -correlation(np.arcsinh(x[fitted]), np.log(y[fitted])))
        X = np.array(filled[: min(12, int(fitted.sum()) // 8)]).reshape(-1, len(y)).T
        straight = _robust_fit(X, y, fitted)
        misses = np.log(np.maximum(y, 1e-300)) - _robust_fit(np.arcsinh(X), np.log(y), fitted)
    noise = 8 * 1.4826 * np.median(np.abs(misses[fitted]))
    is_wild = (misses > max(np.log(WILD), noise)) & (y > WILD * straight)
    is_given_away = (misses < -max(np.log(GIVEAWAY), noise)) & (y < straight / GIVEAWAY)
    is_wild |= is_given_away & (straight > np.median(y[fitted]) / GIVEAWAY)
    for column in (column for column in columns if column.kind == "category" and is_wild.any()):
        levels = column.values[rows]
        for row in np.flatnonzero(is_wild & (y > 0) & (np.abs(misses) < np.log(TOKEN))):
            alike = misses[(levels == levels[row]) & (rows != rows[row])]
            if len(alike) and np.median(alike) / misses[row] > 0.3:
                is_wild[row] = False  # its neighbours are dear too
    return np.asarray(is_wild)


def _robust_fit(X: Floats, y: Floats, fitted: Mask) -> Floats:
    """Least absolute errors, by reweighting, from a start that gives extreme prices no say."""
    X = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-300)])
    rows, targets = np.nan_to_num(X[fitted]), y[fitted] / (unit := np.abs(y[fitted]).max() or 1.0)
    misses = targets - np.median(targets)
    for _ in range(12):
        weights = np.maximum(np.abs(misses), np.median(np.abs(misses)) + 1e-12) ** -0.5
        theta = np.linalg.lstsq(rows * weights[:, None], targets * weights)[0]
        misses = targets - rows @ theta
    return np.asarray(X @ theta * unit)
