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
