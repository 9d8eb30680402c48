"""The assessors' ratio study: estimates over the prices that houses then sold for."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.bands import student

# The IAAO's Standard on Ratio Studies (2013), for houses
STANDARDS = {"median_ratio": (0.9, 1.1), "cod": (5, 15), "prd": (0.98, 1.03), "prb": (-0.05, 0.05)}
FEWEST = 5
RESAMPLES, MOST_RESAMPLED = 400, 500  # of the bootstrap; and the houses in one


@dataclass(frozen=True)
class Study:
    houses: int
    mean_share: float  # of the price, by which an estimate is off
    median_share: float
    within_10: float  # the share of the houses that are off by at most 10%
    within_20: float
    median_ratio: float
    cod: float  # the coefficient of dispersion, in per cent
    prd: float  # the price-related differential
    prb: float  # the price-related bias, for a doubling of value

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, estimates: Floats, prices: Floats) -> "Study | None":
        """Study the houses with a price above zero. None if too few, or if ratios mean nothing."""
        estimates, prices = estimates[prices > 0], prices[prices > 0]
        if len(prices) < FEWEST:
            return None
        off, measures = np.abs(estimates / prices - 1), _measures(estimates, prices)
        figures = [off.mean(), np.median(off), np.mean(off <= 0.1), np.mean(off <= 0.2), *measures]
        if measures[0] <= 0 or not np.isfinite(np.array(figures)).all():
            return None
        return cls(len(prices), *map(float, figures))


@np.errstate(all="ignore")
def intervals(estimates: Floats, prices: Floats) -> dict[str, tuple[float, float]]:
    """Give a 95% interval for each measure in `STANDARDS`, from its bootstrap standard error.

    Many houses are resampled a few at a time, as the error falls with the root of their number.
    """
    order = np.lexsort([estimates, prices])
    order = order[prices[order] > 0]
    size = min(len(order), MOST_RESAMPLED)
    resamples = np.random.default_rng(0).choice(order, (RESAMPLES, size))
    errors = np.nanstd(_measures(estimates[resamples], prices[resamples]), axis=1)
    margins = student(len(order) - 1) * errors * np.sqrt(size / len(order))
    found = _measures(estimates[order], prices[order])
    ends = zip((found - margins).tolist(), (found + margins).tolist(), strict=True)
    return dict(zip(STANDARDS, ends, strict=True))


def _measures(estimates: Floats, prices: Floats) -> Floats:
    """Compute the measures in `STANDARDS`, over the last axis."""
    ratios = estimates / prices
    median = np.median(ratios, axis=-1, keepdims=True)
    values = np.log2((np.maximum(estimates, 0) / median + prices) / 2)
    values -= values.mean(axis=-1, keepdims=True)
    cod = 100 * (np.abs(ratios - median) / median).mean(axis=-1)
    prd = ratios.mean(axis=-1) / (estimates.sum(axis=-1) / prices.sum(axis=-1))
    prb = (values * ratios / median).sum(axis=-1) / np.square(values).sum(axis=-1)
    return np.array([median[..., 0], cod, prd, prb])
