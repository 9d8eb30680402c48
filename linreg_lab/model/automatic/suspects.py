"""Cells that are probably not what they seem: placeholders, nominal prices and typing errors."""

from dataclasses import dataclass, field

import numpy as np

from linreg_core import robust
from linreg_core.arrays import Floats, Ints, Mask
from linreg_core.validation import first_copies
from linreg_lab.model.columns import names
from linreg_lab.model.columns.helpfulness import correlation
from linreg_lab.model.columns.outliers import (
    FAR,
    are_prices,
    is_count,
    is_placeholder,
    looks_like_placeholder,
)
from linreg_lab.model.filters import Filter
from linreg_lab.reading.columns import Column

FEWEST_TO_CLEAN = 15
MOST_FITTED, MOST_COLUMNS = 4_000, 12  # of the robust fits
MOST_EXTREMES = 1_000  # of a large table, the dearest and the cheapest are checked too
MOST_LISTED = 200  # lines, or values of one column
NOMINAL = 50  # times less than the median price
WILD, GIVEAWAY = 5, 10  # times more, and times less, than the house could cost
DEVIATIONS = 8  # of the robust fit's errors, beyond which a price is no chance
FEWEST_PER_LEVEL = 5
TOGETHER = 1.5  # times one house's worth, from which a price may be that of several
# The least ratio by which a price must miss a slip. A house may lack a basement, but hardly its
# main size, so a zero there needs less.
SLIP, MISSING_SIZE = 4, 1.5
HALFWAY = 0.5  # of the way to where a value would take the price: a price that goes so far follows
SHARED = 0.3  # of a house's miss: if its neighbours share that much, it is the street's
NEARLY_ALL, MANY_VALUES = 0.9, 50
UNUSUAL = 3  # times beyond the central 80% of a column


@dataclass(frozen=True)
class Suspects:
    placeholders: dict[str, tuple[float, ...]] = field(default_factory=dict)  # by column
    nominal: Filter | None = None  # which keeps the real prices
    wild_lines: tuple[int, ...] = ()
    shared_lines: tuple[int, ...] = ()  # which each repeat the price of one sale of several houses
    bounds: tuple[Filter, ...] = ()  # which keep out slips that are too many to list


def find_suspects(
    target: Column, columns: list[Column], labels: list[Column], lines: Ints, sample: Ints
) -> Suspects:
    """Look at the target and the `columns` that may be features, learning from the `sample`.

    `labels` are the file's other columns, of which one may name the deed.
    """
    if len(sample) < FEWEST_TO_CLEAN:
        return Suspects()
    numbers = [column for column in columns if column.kind == "number" and column.extent]
    gaps = {c.name: _placeholders(c, sample, c is target) for c in [target, *numbers]}
    prices = target.without(gaps[target.name]).values
    usual = prices[sample][~np.isnan(prices[sample])]
    nominal, bounds = None, list[Filter]()
    wild = shared = np.empty(0, dtype=np.int64)
    fewest = (
        FEWEST_TO_CLEAN if names.is_price(target.name) else max(FEWEST_TO_CLEAN, len(usual) / 2)
    )
    is_a_count = is_count(
        *(target.extent or (0, 0))
    )  # such as 0 and 1, of which neither is nominal
    if are_prices(usual) and not is_a_count and np.count_nonzero(usual > 0) >= fewest:
        median = float(np.median(usual[usual > 0]))
        fitted = sample[prices[sample] >= median / NOMINAL][:: 1 + len(sample) // MOST_FITTED]
        with np.errstate(all="ignore"):
            sizes = [s for c in numbers if (s := _Size.of(c.without(gaps[c.name]), fitted))]
            for rows in (
                _rows_to_check(prices, median, sample, sizes),
                np.flatnonzero(~np.isnan(prices)),
            ):
                is_fitted = np.isin(rows, fitted)
                slips, is_wild, worth = _blame(prices[rows], sizes, rows, is_fitted, columns)
                is_shared = _shares_a_price(prices[rows], worth, rows, [*labels, *columns])
                if not is_shared.any() or len(sample) == len(prices):
                    break  # or there will be more such sales, in the rows that were not checked
        shared, is_wild = rows[is_shared], is_wild & ~is_shared
        for size in (size for size in sizes if size.column.name in slips):
            name, found = size.column.name, np.array(slips[size.column.name])
            gaps[name] = tuple(sorted([*gaps[name], *found[:MOST_LISTED].tolist()]))
            if len(found) > MOST_LISTED:
                bounds += _bounds(name, size.column.values[rows], found)
        is_cheap = prices[rows] < median / NOMINAL
        if is_cheap.any() and is_wild[is_cheap].mean() > NEARLY_ALL:
            highest = float(prices[prices < median / NOMINAL].max())
            lowest = float(prices[prices > highest].min())
            nominal = Filter.between(target.name, ">", highest, lowest)
            is_wild &= ~is_cheap
        distance = np.abs(np.log(np.maximum(prices[rows[is_wild]], 1e-300) / median))
        wild = np.sort(rows[is_wild][np.argsort(-distance)[:MOST_LISTED]])
        if len(distance) > MOST_LISTED:
            bounds += _bounds(target.name, prices[rows], prices[rows[is_wild]])
    for column in (column for column in numbers if 0 in gaps[column.name]):
        if _is_of_one_kind(column.values[sample] == 0, sample, columns):
            gaps[column.name] = tuple(value for value in gaps[column.name] if value)
    return Suspects(
        {name: values for name, values in gaps.items() if values},
        nominal,
        tuple(lines[wild].tolist()),
        tuple(lines[shared].tolist()),
        tuple(bounds),
    )


def _bounds(name: str, values: Floats, slips: Floats) -> list[Filter]:
    """Filters halfway between the true values and the slips that lie beyond them."""
    true = values[~np.isin(values, slips) & ~np.isnan(values)]
    found = []
    above = slips[slips > true.max()]
    if len(above):
        found.append(Filter.between(name, "<", true.max(), above.min()))
    below = slips[slips < true.min()]
    if len(below):
        found.append(Filter.between(name, ">", below.max(), true.min()))
    return found


def _is_of_one_kind(is_zero: Mask, rows: Ints, columns: list[Column]) -> bool:
    """Whether the zeros are those of whole levels, as bare land has no floor area."""
    for column in (column for column in columns if column.kind == "category"):
        levels = column.values[rows].astype(int)
        counts, zeros = np.bincount(levels), np.bincount(levels, is_zero)
        is_kind = (zeros >= np.maximum(NEARLY_ALL * counts, FEWEST_PER_LEVEL))[levels]
        if is_kind[is_zero].sum() > NEARLY_ALL * is_zero.sum():
            return True
    return False


def _shares_a_price(prices: Floats, worth: Floats, rows: Ints, columns: list[Column]) -> Mask:
    """Find the houses that were sold together, and that each repeat the price of them all.

    They share their price and a deed's number or date, and the price is near the sum of what they
    are `worth`. Houses also share those by chance, so most such groups must be of this kind.
    """
    found = np.zeros(len(rows), dtype=bool)
    same_price = first_copies([prices])
    again = np.flatnonzero(np.bincount(same_price)[same_price] > 1)
    if np.count_nonzero(prices[again] > TOGETHER * worth[again]) < 2:
        return found
    for column in columns:
        known = again[~column.is_gap[rows[again]]]
        if len(np.unique(column.values[rows])) < len(rows) / FEWEST_PER_LEVEL or not len(known):
            continue
        groups = np.unique(
            first_copies([prices[known], column.values[rows[known]]]), return_inverse=True
        )[1]
        sizes = np.bincount(groups)
        over = np.log(prices[known] / (np.bincount(groups, worth[known]) / sizes)[groups])
        is_sum = (over > np.log(TOGETHER)) & (np.abs(over - np.log(sizes[groups])) < over / 2)
        sums = np.unique(groups[is_sum & (sizes[groups] > 1)])
        if len(sums) > max(np.count_nonzero(sizes > 1) / 2, 1):
            found[known[np.isin(groups, sums)]] = True
    return found


def _placeholders(column: Column, sample: Ints, is_target: bool) -> tuple[float, ...]:
    """Values at either end of a column that stand apart from the rest, and mean "unknown"."""
    seen = column.values[sample]
    seen = seen[~np.isnan(seen)]
    distinct = np.unique(seen)
    ends = np.unique([*(column.extent or ()), *distinct[:2], *distinct[-2:]])
    codes = set(ends[looks_like_placeholder(ends)].tolist())
    crowded = {end for end in ends.tolist() if np.count_nonzero(seen == end) > 5 + len(seen) / 20}
    rounds = set() if is_target else {10.0**power for power in range(3, 10)} & crowded
    if not (codes or rounds or (column.values == 0).any()):
        return ()
    rest = seen[~np.isin(seen, [*codes, *rounds, 0.0])]
    if len(rest) < FEWEST_TO_CLEAN / 2:
        return ()
    if rounds and len(np.unique(rest)) >= MANY_VALUES:  # or they may be lots of 1,000 and 10,000
        codes |= rounds
    if not is_target and np.mean(seen == 0) < 0.5 and (column.values == 0).any():
        codes.add(0.0)
    low, high = float(rest.min()), float(rest.max())
    repeated = {code: int(np.count_nonzero(column.values == code)) > 1 for code in codes}
    return tuple(sorted(code for code in codes if is_placeholder(code, low, high, repeated[code])))


@dataclass(frozen=True, eq=False)
class _Size:
    """A quantity, with the ends beyond which a value is unusual."""

    column: Column
    median: float
    low: float
    high: float
    highest: float  # but for a handful

    @classmethod
    def of(cls, column: Column, rows: Ints) -> "_Size | None":
        values = column.values[rows][~np.isnan(column.values[rows])]
        if not len(values) or not np.ptp(values):
            return None
        nonzero, median = np.sort(values[values != 0]), float(np.median(values))
        low, high = np.quantile(nonzero, [0.1, 0.9]).tolist()
        if low <= 0 or median == 0 or is_count(nonzero[0], nonzero[-1]):
            return cls(column, median, -np.inf, np.inf, np.inf)
        floor = low / UNUSUAL if low > UNUSUAL else -np.inf  # among small counts, 0 is usual
        highest = nonzero[-min(max(4, len(nonzero) // 200), len(nonzero))]
        return cls(column, median, floor, high * UNUSUAL, float(max(highest, high)))

    def is_unusual(self, values: Floats) -> Mask:
        return (values < self.low) | (values > self.high)

    def logarithm(self, values: Floats) -> Floats:
        """Take the logarithm, or nearly, so that zero and less have one."""
        return np.arcsinh(values * (30 / self.low if self.low > 0 else 1))


def _rows_to_check(prices: Floats, median: float, sample: Ints, sizes: list[_Size]) -> Ints:
    """Choose the rows to check.

    They are the sample, and from outside it the extreme prices and some of each column's unusual
    values.
    """
    rows = sample
    if len(sample) < len(prices):
        most = min(MOST_EXTREMES, len(prices) // 2)
        order = np.argpartition(np.nan_to_num(prices, nan=median), [most, -most])
        parts = [sample, order[:most], order[-most:]]
        for size in (s for s in sizes if s.is_unusual(np.array(s.column.extent)).any()):
            values = size.column.values
            odd = np.flatnonzero(size.is_unusual(values))
            odd = odd[np.argsort(values[odd])]
            parts += [odd[:MOST_EXTREMES], odd[-MOST_EXTREMES:]]
        rows = np.unique(np.concatenate(parts))
    return rows[~np.isnan(prices[rows])]


def _blame(
    y: Floats, sizes: list[_Size], rows: Ints, fitted: Mask, columns: list[Column]
) -> tuple[dict[str, list[float]], Mask, Floats]:
    """Find each column's slips, the rows whose price is the slip, and what each house is worth.

    A straight and a logarithmic fit both see the median in place of each unusual value. If the
    price does not follow where that value would take it, the value is wrong. If it is far from
    every estimate, with such values or without, the price is. So mansions stay.
    """
    given = np.array([s.column.values[rows] for s in sizes]).reshape(-1, len(y))
    medians = np.array([s.median for s in sizes]).reshape(-1, 1)
    given = np.where(np.isnan(given), medians, given)
    unusual = np.array([s.is_unusual(x) for s, x in zip(sizes, given, strict=True)], dtype=bool)
    unusual = unusual.reshape(given.shape)  # in case there are no columns
    tame, log_y = np.where(unusual, medians, given), np.log(y.clip(1e-300))
    logs, usual_logs = (
        np.array([s.logarithm(x) for s, x in zip(sizes, X, strict=True)]).reshape(X.shape)
        for X in (given, medians)
    )
    tame_logs = np.where(unusual, usual_logs, logs)
    ranked = np.argsort([-correlation(x, log_y[fitted]) for x in tame_logs[:, fitted]])
    used = ranked[: min(MOST_COLUMNS, int(fitted.sum()) // 8)].astype(int)

    straight = robust.least_absolute(tame[used].T[fitted], y[fitted])
    curved = robust.least_absolute(tame_logs[used].T[fitted], log_y[fitted])
    errors = log_y - curved.predict(tame_logs[used].T)
    errors -= (premiums := _premiums(errors, fitted, rows, columns))
    noise, worth = robust.deviation(errors[fitted]), np.exp(log_y - errors)
    # What each unusual value would do to the straight fit, and to the logarithmic one.
    additions, powers, shifts = np.zeros((3, *given.shape))
    own, at = np.nonzero(unusual[used])
    cells = used[own], at
    additions[cells] = straight.coefficients[own] * (given[cells] - tame[cells])
    powers[cells] = curved.coefficients[own] * (logs[cells] - tame_logs[cells])
    # Zero has no logarithm, so the straight fit says what a house with no basement is worth.
    ratios = np.maximum(1 + additions[cells] * np.exp(premiums[at]) / worth[at], 1e-3)
    shifts[cells] = np.where(given[cells] > 0, powers[cells], np.log(ratios))

    slips, is_priced = {}, y >= y[fitted].min()
    for j in (j for j in range(len(sizes)) if unusual[j].any()):
        odd = np.flatnonzero(unusual[j] & is_priced)
        effects = errors[odd], shifts[j, odd], shifts[:, odd].sum(axis=0)
        slips[sizes[j].column.name] = found = _slips(
            sizes[j], given[j, odd], *effects, noise, j == ranked[0]
        )
        additions[j, np.isin(given[j], found)] = powers[j, np.isin(given[j], found)] = 0

    line = straight.predict(tame[used].T)
    lines = np.array([line, line + additions.sum(axis=0)]) * np.exp(premiums)
    misses = np.array([errors, errors - powers.sum(axis=0)])
    is_wild = (misses.min(axis=0) > max(np.log(WILD), DEVIATIONS * noise)) & (
        y > WILD * lines.max(axis=0)
    )
    is_given_away = misses.max(axis=0) < -max(np.log(GIVEAWAY), DEVIATIONS * noise)
    is_wild |= is_given_away & (
        lines.min(axis=0) > np.maximum(y * GIVEAWAY, np.median(y) / GIVEAWAY)
    )
    return slips, _less_dear_streets(is_wild, misses[1], y, rows, columns), worth


def _premiums(errors: Floats, fitted: Mask, rows: Ints, columns: list[Column]) -> Floats:
    """What each house's level adds to the logarithm, in the category that explains the most."""
    found = [np.zeros(len(errors))]
    for column in (column for column in columns if column.kind == "category"):
        levels = column.values[rows].astype(int)
        counts = np.bincount(levels[fitted], minlength=len(column.levels))
        by_level = errors[fitted][np.lexsort([errors[fitted], levels[fitted]])]
        medians = by_level.take(np.cumsum(counts) - (counts + 1) // 2, mode="clip")
        found.append(np.where(counts >= FEWEST_PER_LEVEL, medians, 0)[levels])
    return min(found, key=lambda premiums: np.abs(errors - premiums)[fitted].mean())


def _slips(
    size: _Size,
    values: Floats,
    errors: Floats,
    own: Floats,
    total: Floats,
    noise: float,
    is_main: bool,
) -> list[float]:
    """The unusual values that prices do not follow. `own` is how far each would move the logarithm
    of its house's price, and `total` how far all of that house's unusual values would."""
    distinct, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    error, own, total = (np.bincount(which, each) / counts for each in (errors, own, total))
    least = np.log(np.where(is_main & (distinct <= 0), MISSING_SIZE, SLIP))
    is_missed = np.abs(error - total) > np.maximum(least, 4 * noise / np.sqrt(counts))
    is_telling = (np.abs(own) > least) & (own / total > HALFWAY)
    real = [size.median, *distinct[is_telling & (error / total >= HALFWAY) & (distinct > 0)]]
    is_beyond = (distinct < min(real)) | (distinct > max(real))  # any that a price bears out
    is_slip = is_telling & is_missed & (error / total < HALFWAY) & is_beyond
    is_slip |= (distinct > FAR * size.highest) & (error < np.maximum(total / 2, 3 * noise))
    worst = np.argsort(-np.abs(own[is_slip]))
    return list(distinct[is_slip][worst].tolist())


def _less_dear_streets(
    is_wild: Mask, misses: Floats, y: Floats, rows: Ints, columns: list[Column]
) -> Mask:
    """A house whose neighbours are as far off stays."""
    for column in (column for column in columns if column.kind == "category" and is_wild.any()):
        levels = column.values[rows]
        for row in np.flatnonzero(is_wild & (y > 0) & (np.abs(misses) < np.log(NOMINAL))):
            alike = misses[(levels == levels[row]) & (rows != rows[row])]
            if len(alike) and np.median(alike) / misses[row] > SHARED:
                is_wild[row] = False
    return is_wild
