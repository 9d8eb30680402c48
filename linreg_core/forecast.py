"""Choosing α in advance: the fastest rate, the course's verdicts, and its search by trial."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core import ladder
from linreg_core.arrays import Floats
from linreg_core.problem import Problem
from linreg_core.spectrum import HORIZON

Grade = Literal["good", "too small", "zig-zagging", "too large", "needs scaling"]
Outcome = Literal["rises", "falls", "better", "worse"]

GOOD_WITHIN = 5  # times the fewest iterations


@dataclass(frozen=True, order=True)
class Rate:
    """An α and how it does. Rates sort best first."""

    _effort: tuple[float, float]
    alpha: float
    iterations: int | None


def try_rates(problem: Problem, alphas: list[float], start: Floats | None = None) -> list[Rate]:
    """Fewer iterations is better; among equals, or past the horizon, the lower J decides."""
    counts = problem.iterations_needed(alphas, start)
    ends = np.array([HORIZON if k is None else k for k in counts])
    excess = problem.trajectory(start).excess(np.array(alphas), ends)
    return [
        Rate((float(end) if problem.is_stable(alpha) else math.inf, float(left)), alpha, count)
        for alpha, count, end, left in zip(alphas, counts, ends, excess, strict=True)
    ]


def fastest(problem: Problem, start: Floats | None = None, digits: int = 4) -> Rate:
    """The α of at most `digits` significant digits that converges in the fewest iterations.

    It lies between 1/λmax and the limit. At any k, J is convex in α, so the count has a single
    valley, and each further digit need only be sought beside the best α so far.
    """
    low, high = problem.alpha_limit / 2, problem.alpha_limit
    rounds = []
    for length in range(2, digits + 1):
        exponent = math.floor(math.log10(low)) - length + 1
        unit = 10.0**exponent
        whole = range(math.floor(low / unit), math.ceil(high / unit) + 1)
        alphas = {float(f"{i * unit:.{length}g}") for i in whole}
        best = min(try_rates(problem, sorted(alphas), start))
        rounds.append(best)
        reach = 10.0 ** (math.floor(math.log10(best.alpha)) - length + 1)
        low, high = best.alpha - reach, best.alpha + reach
    return next(rate for rate in rounds if rate.iterations == rounds[-1].iterations)


def grade(problem: Problem, alpha: float, iterations: int | None, fewest: int | None) -> Grade:
    """The course's word for a rate that needs `iterations`, where the fastest needs `fewest`."""
    if not problem.is_stable(alpha):
        return "too large"
    if fewest is None:
        return "needs scaling"
    if iterations is not None and iterations <= GOOD_WITHIN * max(fewest, 1):
        return "good"
    return "zig-zagging" if problem.zigzags(alpha) else "too small"


def valley(problem: Problem, lowest: float, start: Floats | None = None) -> list[Rate]:
    """Rates from `lowest` to the limit, crowded towards the limit, where the count turns up."""
    half = problem.alpha_limit / 2
    alphas = np.append(
        np.geomspace(min(lowest, half / 10), half, 60, endpoint=False),
        2 * half * (1 - np.geomspace(0.5, 1e-5, 60)),
    )
    return try_rates(problem, alphas.tolist(), start)


def search(problem: Problem, start: Floats | None = None) -> list[tuple[Rate, Outcome]]:
    """The course's search: from 0.01, down while J rises, then along the ladder while that helps.

    The best rung is the least of the rates tried.
    """
    index = ladder.COURSE.start
    direction = 1 if problem.is_stable(ladder.rung(index)) else -1
    trials: list[tuple[Rate, Outcome]] = []
    best: Rate | None = None
    while True:
        (rate,) = try_rates(problem, [ladder.rung(index)], start)
        if not problem.is_stable(rate.alpha):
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
