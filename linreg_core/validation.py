"""How good a model is on rows that it has not seen, and how wide a range its estimates need."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linreg_core.arrays import Floats, Ints

Hashes = NDArray[np.uint64]

FOLDS = 5
COVERAGE = 0.9
BAND = 400  # the fewest rows in a band of estimates
KNOTS = 40
LOWEST = 0.02  # of the estimate, below which a range does not reach
FEWEST_FOR_RANGE = 20  # with fewer errors, none of them marks the outer 5%


def row_hashes(columns: Iterable[Floats], start: Hashes | None = None) -> Hashes:
    """Hash each row's values to 64 bits, going on from the hashes `start`."""
    key = np.zeros(1, dtype=np.uint64) if start is None else start
    for column in columns:
        key = key ^ (column + 0.0).view(np.uint64)
        for _ in range(2):
            key *= np.uint64(0x9E3779B97F4A7C15)
            key ^= key >> np.uint64(29)
    return key


def first_copies(columns: Iterable[Floats]) -> Ints:
    """For each row, find the first that equals it in every column."""
    key = row_hashes(columns)
    ordered, originals = np.sort(key), np.arange(len(key))
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        rows = np.flatnonzero(np.isin(key, repeated))
        _, first, which = np.unique(key[rows], return_index=True, return_inverse=True)
        originals[rows] = rows[first][which]
    return originals


@dataclass(frozen=True)
class Scores:
    rmse: float
    mae: float
    r_squared: float

    @classmethod
    def of(cls, estimates: Floats, actual: Floats) -> "Scores":
        errors = np.abs(estimates - actual)
        unit = float(errors.max()) or 1.0  # so that squaring a wild estimate cannot overflow
        rmse = unit * float(np.sqrt(np.mean((errors / unit) ** 2)))
        spread = float(actual.std()) if np.ptp(actual) else np.nan  # equal prices have no R²
        return cls(rmse, float(errors.mean()), 1 - min(rmse / spread, 1e150) ** 2)


@dataclass(frozen=True, eq=False)
class ErrorRange:
    """A 90% range for any estimate, from out-of-fold errors. It assumes no distribution.

    It gives the errors `below` and `above` at some estimates, its `knots`. When no price is
    negative they are ratios, so the range stays above zero.
    """

    knots: Floats
    below: Floats
    above: Floats
    cheapest: float

    @classmethod
    def learn(cls, estimates: Floats, actual: Floats) -> "ErrorRange | None":
        """Learn the range from held-out errors, or give none if there are too few rows.

        Errors grow as some power of the estimate: 0 if the noise adds, and 1 if it multiplies.
        Divided by that, they give two quantiles in each band of estimates.
        """
        if len(actual) < FEWEST_FOR_RANGE:
            return None
        cheapest = _blurred(float(actual[actual != 0].min()), np.floor)
        centre, unit = _centre_and_unit(estimates, cheapest)
        power = _growth(np.abs(actual - centre), unit)
        errors = (actual - centre) / unit**power
        bands = np.array_split(np.argsort(estimates), int(np.clip(len(actual) // BAND, 1, 50)))
        middles = np.array([np.median(estimates[band]) for band in bands])
        below, above = np.transpose([_quantiles(errors[band]) for band in bands])
        if cheapest <= 0:
            return cls(middles, below, above, cheapest)
        first, last = (min(float(end), float(actual.max())) for end in (centre.min(), centre.max()))
        knots = np.sort(np.geomspace(_blurred(first, np.floor), _blurred(last, np.ceil), KNOTS))
        below, above = (np.interp(knots, middles, e) * knots ** (power - 1) for e in (below, above))
        return cls(knots, np.maximum(below, LOWEST - 1), above, cheapest)

    def around(self, estimates: Floats) -> tuple[Floats, Floats]:
        centre, unit = _centre_and_unit(estimates, self.cheapest)
        below = np.interp(estimates, self.knots, self.below)
        is_cheaper = (estimates > 0) & (estimates < centre)  # than any house seen
        low = np.where(is_cheaper, estimates * (1 + below), centre + unit * below)
        high = centre + unit * np.interp(estimates, self.knots, self.above)
        has_none = (estimates <= 0) & (self.cheapest > 0)
        return np.where(has_none, np.nan, low), np.where(has_none, np.nan, high)


def widened(
    estimates: Floats, low: Floats, high: Floats, doubt: Floats, is_log: bool
) -> tuple[Floats, Floats]:
    """A range with a further error, whose standard deviation is `doubt`: in money, or in the
    logarithm. A range that was above zero stays so."""
    reach = 1.645 * doubt  # of a normal error's central 90%
    with np.errstate(all="ignore"):
        if is_log:
            below, above = (np.hypot(np.log(end / estimates), reach) for end in (low, high))
            return estimates * np.exp(-below), estimates * np.exp(np.minimum(above, 50))
        lower = estimates - np.hypot(estimates - low, reach)
        lower = np.where(low > 0, np.maximum(lower, low / 10), lower)
        return lower, estimates + np.hypot(high - estimates, reach)


def _blurred(price: float, outwards: np.ufunc) -> float:
    """Move a price by up to a fifth, to a step that is no round sum. A saved model then holds no
    single sale's."""
    steps = outwards(4 * np.log2(abs(price)) - 0.5) + 0.5
    return float(np.sign(price) * 2 ** (steps / 4))


def _centre_and_unit(estimates: Floats, cheapest: float) -> tuple[Floats, Floats]:
    """A ratio to an estimate near or below zero means nothing, so the cheapest price stands in."""
    if cheapest <= 0:
        return estimates, np.ones_like(estimates)
    centre = np.maximum(estimates, cheapest)
    return centre, centre


def _growth(sizes: Floats, estimates: Floats) -> float:
    """The power from 0 to 1 under which these errors are likeliest, with Laplace's tails."""
    logs, powers = np.log(estimates) - np.log(estimates).mean(), np.linspace(1, 0, 21)
    return float(min(powers, key=lambda p: np.mean(sizes * np.exp(np.minimum(-p * logs, 100)))))


def _quantiles(errors: Floats) -> Floats:
    """The central 90%, slid if need be so that the estimate itself lies inside."""
    too_high = float(np.mean(errors < 0))
    tail = float(np.clip((1 - COVERAGE) / 2, too_high - COVERAGE, too_high))
    levels = np.clip([tail, tail + COVERAGE], 0, 1)
    low, high = np.quantile(errors, levels, method="weibull")  # rank p(n + 1): fair to new rows
    return np.array([min(low, 0.0), max(high, 0.0)])


def gain(before: Floats, after: Floats) -> tuple[float, float]:
    """Give the share of the mean error that went, and how many standard errors that is."""
    saved = before - after
    noise = float(saved.std()) / np.sqrt(len(saved))
    return float(saved.mean() / (before.mean() or 1)), float(saved.mean() / noise) if noise else 0.0
