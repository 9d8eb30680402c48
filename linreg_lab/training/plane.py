"""The two parameters over which contours are drawn, and a start that is picked on them."""

import numpy as np

from linreg_core import effects
from linreg_core.contours import Slice
from linreg_lab.experiment.settings import View
from linreg_lab.experiment.trial import Trial


def plotted_pair(trial: Trial, view: View) -> tuple[int, int]:
    """Unless chosen, the two parameters whose features differ most in spread."""
    data = trial.problem.data
    varying = np.flatnonzero(data.deviation[:-1] > 0)
    order = (1 + varying[np.argsort(data.deviation[varying], kind="stable")]).tolist()
    return _chosen(view, (order[-1], order[0]) if len(order) > 1 else (0, 1), data.n)


def valley_pair(trial: Trial, view: View) -> tuple[int, int]:
    """Unless chosen, the feature that matters most, and the one that overlaps it most."""
    problem = trial.problem
    if problem.data.n == 1:
        return _chosen(view, (0, 1), 1)
    lead = int(np.argmax(np.abs(effects.per_deviation(problem.exact, problem.data))))
    centred = problem.errors.A[1:, 1:]
    overlaps = np.abs(centred.T @ centred[:, lead]) / np.linalg.norm(centred, axis=0).clip(1e-300)
    overlaps[lead] = -1
    return _chosen(view, (lead + 1, int(overlaps.argmax()) + 1), problem.data.n)


def _chosen(view: View, usual: tuple[int, int], n: int) -> tuple[int, int]:
    across = next(j for j in (view.across, *usual) if j is not None and j <= n)
    up = next(j for j in (view.up, *usual[::-1]) if j is not None and j <= n and j != across)
    return across, up


def start_at(trial: Trial, pair: tuple[int, int], point: tuple[float, float]) -> tuple[float, ...]:
    """A point on the trial's contours, as a starting θ in the file's units."""
    theta = Slice.through_minimum(trial.problem, pair).theta_at(point)
    return tuple(trial.problem.model(theta).theta.tolist())
