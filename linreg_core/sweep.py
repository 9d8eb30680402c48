"""Many values of α at once, each as a thinned run: for a slider, or to tune a method."""

from collections.abc import Sequence

import numpy as np

from linreg_core import ladder, rates
from linreg_core.arrays import Floats
from linreg_core.bowl import Bowl
from linreg_core.descent import Stop, foreseen_end, scale_of, stepped
from linreg_core.methods import MOST_BETA, Method, Momentum
from linreg_core.minibatch import Batches
from linreg_core.run import Run, spread

MOST_SWEPT = 2_000  # steps, with no forecast


def sweep(
    bowl: Bowl,
    method: Method,
    alphas: Sequence[float],
    stop: Stop,
    start: Floats,
    batches: Batches | None = None,
    points: int = 90,
) -> list[Run]:
    """The runs that `descend` gives, but that those with no forecast are cut off sooner."""
    scale = scale_of(bowl, start)
    with np.errstate(all="ignore"):
        if batches or not (forecast := method.forecast(bowl, start)):
            runs = stepped(bowl, method, alphas, stop, start, batches, MOST_SWEPT)
            return [run.thinned(points) for run in runs]
        runs, tests = [], stop.tests(bowl, scale)
        for alpha, needed in zip(alphas, forecast.needed(alphas), strict=True):
            last, ending, status = foreseen_end(forecast, alpha, needed, stop.iterations, tests)
            k = spread(last, points)
            record = k, *forecast.states(alpha, k), forecast.excess(alpha, k)
            run = Run(method, alpha, status, ending, needed, bowl.best_cost, *record)
            runs.append(run if forecast.is_stable(alpha) else run.cut_at_blow_up(scale))
    return runs


def best_alpha(bowl: Bowl, method: Method, start: Floats) -> float:
    """Find the fastest α. With no forecast, that is the rung that does best when it is tried."""
    if forecast := method.forecast(bowl, start):
        return rates.fastest(forecast).alpha
    usual = ladder.index_below(method.default_alpha(bowl, start))
    runs = sweep(bowl, method, [ladder.rung(usual + i) for i in range(-4, 5)], Stop(), start)
    best = min(runs, key=lambda r: (0, r.iterations) if r.status == "converged" else (1, r.cost))
    return best.alpha


def best_momentum(bowl: Bowl, start: Floats) -> tuple[Momentum, rates.Rate]:
    """Sought around Polyak's β, ((√κ − 1)/(√κ + 1))², which is best only for an endless run."""
    root = bowl.condition_number**0.5
    frictions = 4 * root / (root + 1) ** 2 * np.array([0.7, 0.85, 1, 1.2, 1.5, 2, 4, 10, 100])
    betas = {round(1 - float(f"{each:.2g}"), 5) for each in frictions.clip(1 - MOST_BETA, 0.99)}
    rate, beta = min(
        (rates.fastest(Momentum(beta).forecast(bowl, start), digits=2), beta) for beta in betas
    )
    return Momentum(beta), rate
