"""The assessors' ratio study: estimates over the prices that houses then sold for."""

from dataclasses import dataclass

import numpy as np

from linreg_core.arrays import Floats

# The IAAO's Standard on Ratio Studies (2013), for houses
LEVEL, MOST_COD, PRD, PRB = (0.9, 1.1), 15.0, (0.98, 1.03), (-0.05, 0.05)
FEWEST = 5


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
    def of(cls, estimates: Floats, prices: Floats) -> "Study | None":
        """Of the houses with a price above zero. None if too few, or if ratios mean nothing."""
        estimates, prices = estimates[prices > 0], prices[prices > 0]
        if len(prices) < FEWEST:
            return None
        with np.errstate(all="ignore"):
            ratios = estimates / prices
            median, off = float(np.median(ratios)), np.abs(ratios - 1)
            values = np.log2((np.maximum(estimates, 0) / median + prices) / 2)
            values -= values.mean()
            figures = [
                *(off.mean(), np.median(off), np.mean(off <= 0.1), np.mean(off <= 0.2), median),
                100 * np.abs(ratios - median).mean() / median,
                ratios.mean() / (estimates.sum() / prices.sum()),
                values @ ratios / median / (values @ values),
            ]
        return (
            cls(len(prices), *map(float, figures))
            if median > 0 and np.isfinite(np.array(figures)).all()
            else None
        )
