"""Whether a column helps: by the error on rows that the fit did not see."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Generic, TypeVar

import numpy as np

from linreg_core import DataError, Reduction
from linreg_core.arrays import Floats, Ints
from linreg_core.caches import Memo
from linreg_core.subsets import Subsets, gain
from linreg_core.validation import FOLDS
from linreg_lab.i18n import Message, quoted
from linreg_lab.reading.columns import Column

Key = TypeVar("Key", bound=Hashable)

FEWEST_RANKED = 20  # rows, below which a correlation rules nothing out
LEAST_WEIGHT = 0.05  # for a column to be named among those that determine another
LEAST_GAIN = 0.003  # of the error
LEAST_CERTAINTY = 1.5  # standard errors
LEAST_EVIDENCE = 3  # in rows' worth of error


def is_clear(before: Floats, after: Floats, candidates: int = 1) -> bool:
    """In a small table the standard error misses many a real effect. The gain times the rows is
    about the held-out log-likelihood ratio, which misses fewer, and which noise seldom passes.

    The best of many useless `candidates` gains more by chance, so both bars rise with their number.
    """
    (share, certainty), chance = gain(before, after), math.log(candidates)
    is_likely = share * len(before) > LEAST_EVIDENCE + 2 * chance
    is_certain = certainty > math.sqrt(LEAST_CERTAINTY**2 + 2 * chance)
    return share > LEAST_GAIN and (is_certain or is_likely)


class Candidates(Generic[Key]):
    """Each key has a block of model columns, and any set of keys can be tried."""

    def __init__(self, blocks: Mapping[Key, Floats], prices: Floats, folds: list[Ints]) -> None:
        ends = np.cumsum([0, *(block.shape[1] for block in blocks.values())])
        self.columns = {key: np.arange(*ends[j : j + 2]) for j, key in enumerate(blocks)}
        self._subsets = Subsets(list(blocks.values()), folds)
        self._estimates: Memo[tuple[bytes, bool], Floats] = Memo(16)
        self._prices = prices / np.abs(prices).max()
        self._moments = {False: self._subsets.moments(self._prices)}
        if prices.min() > 0:
            self._moments[True] = self._subsets.moments(np.log(prices) - np.log(prices.max()))

    def estimates(self, keys: Iterable[Key], is_log: bool = False) -> Floats:
        """Of each row, in units of the highest price."""
        columns = np.concatenate(
            [np.empty(0, dtype=np.int64), *(self.columns[key] for key in keys)]
        )
        estimates = self._estimates.get(
            (np.sort(columns).tobytes(), is_log),
            lambda: self._subsets.estimates(columns, self._moments[is_log]),
        )
        return np.exp(np.minimum(estimates, 50)) if is_log else estimates

    def errors(self, keys: Iterable[Key], is_log: bool = False) -> Floats:
        return np.asarray(np.abs(self.estimates(keys, is_log) - self._prices))


def is_associated(column: Column, target: Column, rows: Ints) -> bool:
    """Whether their ranks correlate beyond chance. With few rows nothing is ruled out."""
    rows = rows[~column.is_gap[rows]]
    if len(rows) < FEWEST_RANKED:
        return True
    ranks = [np.sort(v).searchsorted(v) for v in (column.values[rows], target.values[rows])]
    return correlation(*ranks) > 3 / math.sqrt(len(rows))


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Its size; 0 where there is none."""
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(np.abs(np.corrcoef(x, y))).min())


def determined(
    columns: list[Column], target: Column, rows: Ints, nearly: float
) -> dict[str, Message]:
    """Of columns that determine one another, those that say least of the target by themselves.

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


def unit_range(X: Floats) -> Floats:
    """In place."""
    X /= 4  # so that even the widest range is finite
    X -= X.min(axis=0)
    X /= np.maximum(X.max(axis=0), 1e-300)
    return X


def help_alone(column: Column, y: Floats, rows: Ints) -> float:
    """The share of the error of guessing that this column removes by itself, on held-out rows.

    A house's estimate is the mean `y` of its level, or of its twelfth of the column's values.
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
    cells = groups * FOLDS + np.random.default_rng(0).permutation(len(rows)) % FOLDS
    sums = np.bincount(groups, y)[groups] - np.bincount(cells, y)[cells]
    counts = np.bincount(groups)[groups] - np.bincount(cells)[cells]
    return max(float(1 - np.abs(y - sums / (counts + 1)).mean() / (np.abs(y).mean() or 1)), 0.0)
