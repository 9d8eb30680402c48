"""What one column says by itself: of the target, and of the other columns."""

import numpy as np

from linreg_core import DataError, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_lab.reading.columns import Column
from linreg_lab.text.i18n import Message, quoted

LEAST_WEIGHT = 0.05  # for a column to be named among those that determine another


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Give the size of the correlation, or 0 where there is none."""
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.abs(np.corrcoef(x, y))).min())


def determined(
    columns: list[Column], target: Column, rows: Ints, nearly: float
) -> dict[str, Message]:
    """Among columns that determine one another, find those that say least of the target by
    themselves.

    A column is determined when better ones explain more than the share `nearly` of its variance.
    """
    for column in columns:
        rows = rows[~column.is_gap[rows]] if column.gaps else rows
    if not columns or len(rows) <= len(columns) + 4:  # so few rows that chance would do it
        return {}
    X, y = np.array([column.values[rows] for column in columns]).T, target.values[rows]
    try:
        r = Reduction.from_data(X, y).correlation
    except DataError:
        return {}  # the fit itself will name the column that is too large
    kept: list[int] = []
    sources: dict[int, list[int]] = {}
    inverse = np.empty((0, 0))  # of the correlations among those kept
    for j in np.argsort(-np.abs(r[-1, :-1]).round(3), kind="stable").tolist():
        weights = inverse @ r[kept, j]
        unexplained = 1 - weights @ r[kept, j]
        if unexplained * (len(rows) - 1) / (len(rows) - 1 - len(kept)) < 1 - nearly:
            sources[j] = sorted(np.compress(np.abs(weights) > LEAST_WEIGHT, kept).tolist())
        elif r[j, j]:
            edge = np.append(weights, -1)
            inverse, kept = np.pad(inverse, (0, 1)) + np.outer(edge, edge) / unexplained, [*kept, j]
    return {
        columns[j].name: Message(
            "determined by {names}", names=quoted(columns[k].name for k in others)
        )
        for j, others in sources.items()
    }


def help_alone(column: Column, y: Floats, rows: Ints) -> float:
    """The share of the error of guessing that this column removes by itself.

    A house's estimate is the mean `y` of the others of its level, or of its twelfth of the column's
    values.
    """
    if not len(rows):
        return 0.0
    values = column.values[rows] / 4
    if column.kind != "category" and (known := ~np.isnan(values)).any():
        steps = int(np.clip(np.sqrt(len(rows)), 2, 12))
        edges = np.unique(np.quantile(values[known], np.arange(1, steps) / steps))
        bins = np.searchsorted(edges, values) + np.searchsorted(edges, values, side="right")
        values = np.where(known, bins, -1)
    groups = np.unique(np.nan_to_num(values), return_inverse=True)[1]
    y = y / (np.abs(y).max() or 1)
    y -= y.mean()
    sums, counts = np.bincount(groups, y)[groups] - y, np.bincount(groups)[groups] - 1
    return max(float(1 - np.abs(y - sums / (counts + 1)).mean() / (np.abs(y).mean() or 1)), 0.0)


def correlations(columns: list[Column], rows: Ints) -> Floats:
    """Give Pearson's r for each pair, on the rows that have both. It is NaN if one is constant."""
    ends = np.array([column.extent or (0, 1) for column in columns]) / 2  # so that no sum overflows
    counts, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    first = np.array([column.values[rows[:1000]] for column in columns])
    middles = np.nan_to_num(np.fmax.reduce(first, axis=1)) / 2
    for block in np.array_split(rows, 1 + len(rows) // 100_000):
        values = np.array([column.values[block] for column in columns]) / 2 - middles[:, None]
        is_known = (~np.isnan(values)).astype(float)
        values = np.nan_to_num(values / np.maximum(np.diff(ends), 1e-300))
        counts += is_known @ is_known.T
        sums += values @ is_known.T
        squares += values**2 @ is_known.T
        products += values @ values.T
    spreads = counts * squares - sums**2
    spreads[spreads <= 1e-12 * counts * squares] = np.nan
    return np.clip((counts * products - sums * sums.T) / np.sqrt(spreads * spreads.T), -1, 1)
