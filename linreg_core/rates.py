"""Choosing α in advance: the fastest rate, the course's verdicts, and its search by trial."""

import math
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np

from linreg_core import ladder
from linreg_core.forecast import HORIZON, Forecast

Grade = Literal["good", "too small", "zig-zagging", "too large", "slow"]
Outcome = Literal["rises", "falls", "better", "worse"]

GOOD_WITHIN = 5  # times the fewest iterations
FEW = 30  # iterations, which are good however few the fastest α needs
PRACTICALLY_NEVER = 10**10  # iterations


@dataclass(frozen=True, order=True)
class Rate:
    """An α and how it does. Rates sort best first."""

    _effort: tuple[float, float]
    alpha: float
    iterations: int | None


def try_rates(forecast: Forecast, alphas: list[float]) -> list[Rate]:
    """Fewer iterations is better; among equals, or past the horizon, the lower J decides."""
    counts = forecast.needed(alphas)
    ends = np.array([HORIZON if k is None else k for k in counts])
    excess = forecast.excess(np.array(alphas), ends)
    return [
        Rate((float(end) if forecast.is_stable(alpha) else math.inf, float(left)), alpha, count)
        for alpha, count, end, left in zip(alphas, counts, ends, excess, strict=True)
    ]


def fastest(forecast: Forecast, digits: int = 4) -> Rate:
    """The α of at most `digits` significant digits that converges in the fewest iterations.

    Each further digit is sought beside the best α so far. In plain descent that finds the very
    best: at any k, J is convex in α, so the count has a single valley.
    """
    low, high = forecast.fastest_above, forecast.limit
    rounds = []
    for length in range(2, digits + 1):
        alphas = {float(f"{alpha:.{length}g}") for alpha in np.geomspace(low, high, 80)}
        best = min(try_rates(forecast, sorted(alphas)))
        rounds.append(best)
        reach = 10.0 ** (math.floor(math.log10(best.alpha)) - length + 1)
        low, high = best.alpha - reach, best.alpha + reach
    shortest = next(rate for rate in rounds if rate.iterations == rounds[-1].iterations)
    return try_rates(forecast, [shortest.alpha])[0]


def good_within(fewest: int | None) -> int:
    """Give the most iterations that are still good, where it can be done in `fewest`."""
    if fewest is None or fewest >= PRACTICALLY_NEVER:
        return 0
    return int(np.clip(GOOD_WITHIN * fewest, FEW, PRACTICALLY_NEVER - 1))


@dataclass(frozen=True)
class Showing:
    """How one α does, and how the fastest α would do in its place."""

    iterations: int | None
    fewest: int | None
    is_stable: bool
    zigzags: bool

    @classmethod
    def of(cls, forecast: Forecast, alpha: float, needed: int | None, best: Rate) -> "Showing":
        return cls(needed, best.iterations, forecast.is_stable(alpha), forecast.zigzags(alpha))

    def grade(self, attainable: int | None) -> Grade:
        """Give the course's word for the rate, where `attainable` iterations are the standard.

        Runs that share a standard are good up to one count, so a slower one never grades better.
        A run is "slow" if no α would bring it up to the standard.
        """
        if not self.is_stable:
            return "too large"
        needed = HORIZON if self.iterations is None else self.iterations
        standard, own = good_within(attainable), good_within(self.fewest)
        if needed <= standard:
            return "good"
        if not own or (needed <= own and (self.fewest or 0) > standard):
            return "slow"
        return "zig-zagging" if self.zigzags else "too small"


def good_range(forecast: Forecast, best: Rate) -> tuple[float, float]:
    """Find the lowest and the highest α that need few iterations beside the `best`."""
    most = good_within(best.iterations)

    def edge(inside: float, outside: float) -> float:
        for _round in range(3):
            alphas = np.geomspace(inside, outside, 12).tolist()
            counts = forecast.needed(alphas[1:-1])
            good = [*takewhile(lambda k: k is not None and k <= most, counts)]
            inside, outside = alphas[len(good)], alphas[len(good) + 1]
        return inside

    return edge(best.alpha, best.alpha / 1000), edge(best.alpha, forecast.limit)


def valley(forecast: Forecast, lowest: float) -> list[Rate]:
    """Rates from `lowest` to the limit, crowded towards the limit, where the count turns up."""
    half = forecast.limit / 2
    alphas = np.append(
        np.geomspace(min(lowest, half / 10), half, 60, endpoint=False),
        2 * half * (1 - np.geomspace(0.5, 1e-5, 60)),
    )
    return try_rates(forecast, alphas.tolist())


def search(forecast: Forecast) -> list[tuple[Rate, Outcome]]:
    """The course's search: from 0.01, down while J rises, then along the ladder while that helps.

    The best rung is the least of the rates tried.
    """
    index = ladder.COURSE.start
    direction = 1 if forecast.is_stable(ladder.rung(index)) else -1
    trials: list[tuple[Rate, Outcome]] = []
    best: Rate | None = None
    while True:
        (rate,) = try_rates(forecast, [ladder.rung(index)])
        if not forecast.is_stable(rate.alpha):
            trials.append((rate, "rises"))
            if best:
                return trials
        elif best and rate > best:
            trials.append((rate, "worse"))
            if len(trials) > 2 or direction < 0:
                return trials
            index, direction = ladder.COURSE.start, -1  # the very first step up was no help
        else:
            trials.append((rate, "better" if best else "falls"))
            best = rate
            if rate.iterations == 0:
                return trials
        index += direction
