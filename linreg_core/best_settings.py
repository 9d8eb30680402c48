"""The best settings for a method."""

import numpy as np

from linreg_core import ladder, rates
from linreg_core.arrays import Floats
from linreg_core.bowl import Bowl
from linreg_core.descent import Stop, stepped
from linreg_core.methods import MOST_BETA, Method, Momentum

OF_THE_LIMIT = (0.2, 0.45, 0.7, 0.9)  # the rates at which each β is first tried
MOST_TRIED = 2_000  # steps, of a run with no forecast


def best_alpha(bowl: Bowl, method: Method, start: Floats) -> float:
    """Find the fastest α. With no forecast, that is the rung that does best when it is tried."""
    if forecast := method.forecast(bowl, start):
        return rates.fastest(forecast).alpha
    usual = ladder.index_below(method.default_alpha(bowl, start))
    alphas = [ladder.rung(usual + i) for i in range(-4, 5)]
    with np.errstate(all="ignore"):
        runs = stepped(bowl, method, alphas, Stop(), start, None, MOST_TRIED)
    best = min(runs, key=lambda r: (0, r.iterations) if r.status == "converged" else (1, r.cost))
    return best.alpha


def best_momentum(bowl: Bowl, start: Floats) -> tuple[Momentum, rates.Rate]:
    """Search around Polyak's β, ((√κ − 1)/(√κ + 1))², which is best only for an endless run."""
    root = bowl.condition_number**0.5
    frictions = 4 * root / (root + 1) ** 2 * np.array([0.7, 0.85, 1, 1.2, 1.5, 2, 4, 10, 100])
    betas = {round(1 - float(f"{each:.2g}"), 5) for each in frictions.clip(1 - MOST_BETA, 0.99)}

    def roughly(beta: float) -> rates.Rate:
        forecast = Momentum(beta).forecast(bowl, start)
        return min(rates.try_rates(forecast, [share * forecast.limit for share in OF_THE_LIMIT]))

    method = Momentum(min(sorted(betas), key=roughly))
    return method, rates.fastest(method.forecast(bowl, start), digits=2)
